package dev.caravan.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.encoding.GoJsonReader;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.RenderBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The templates of real job files, which are kept beside the repository. */
class CorpusTest {
    private static final Path CORPUS = Path.of("../../../shared/jobspecs/public");

    @Test
    void everyTemplateParsesAndUsesOnlyFunctionsThatExist() throws IOException {
        assumeTrue(Files.isDirectory(CORPUS), "needs ../shared/jobspecs/public");
        var refused = new ArrayList<String>();
        var functions = new TreeSet<String>();
        int blocks = 0;
        int inline = 0;
        for (Path job : jobs()) {
            GoValue json = GoJsonReader.read(
                    ByteStrings.of(Files.readAllBytes(job)), GoJsonReader.Numbers.EXACT, new RenderBudget());
            for (GoMap block : children((GoMap) json, "TaskGroups")
                    .flatMap(group -> children(group, "Tasks"))
                    .flatMap(task -> children(task, "Templates"))
                    .toList()) {
                byte[] data = text(block, "EmbeddedTmpl").getBytes(UTF_8);
                blocks++;
                inline += data.length > 0 ? 1 : 0;
                try {
                    functions.addAll(GoTemplate.parse(data, text(block, "LeftDelim"), text(block, "RightDelim"))
                            .functions());
                } catch (TemplateException e) {
                    refused.add(CORPUS.relativize(job) + " " + text(block, "DestPath") + ": " + e.getMessage());
                }
            }
        }
        System.out.printf(
                "%d templates, %d with data, %d refused; they use %s%n", blocks, inline, refused.size(), functions);
        assertThat(inline).isGreaterThan(100);
        assertThat(refused).isEmpty();
    }

    private static List<Path> jobs() throws IOException {
        try (Stream<Path> files = Files.walk(CORPUS)) {
            return files.filter(file -> file.toString().endsWith(".expected.json"))
                    .sorted()
                    .toList();
        }
    }

    private static Stream<GoMap> children(GoMap parent, String key) {
        return parent.get(key) instanceof GoValue.Seq list
                ? list.items().stream().map(GoMap.class::cast)
                : Stream.of();
    }

    private static String text(GoMap block, String key) {
        return block.get(key) instanceof GoValue.Str string ? ByteStrings.decode(string.bytes()) : "";
    }
}
