package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.help.HelpExamples;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class HelpTest {
    private final Set<String> commands =
            Caravan.commandLine("").getSubcommands().keySet();

    @Test
    void everyCommandShowsExamplesThatParse() {
        assertThat(commands).contains("run").allSatisfy(name -> {
            assertThat(HelpExamples.of(name))
                    .as("lines for %s in examples.txt", name)
                    .isNotEmpty();
            for (HelpExamples.Example example : HelpExamples.of(name)) {
                CommandLine line = Caravan.commandLine(name);
                assertThat(line.getSubcommands().get(name).getUsageMessage()).contains(example.line());
                assertThat(line.parseArgs(example.arguments().toArray(String[]::new))
                                .hasSubcommand())
                        .isTrue();
            }
        });
    }

    @Test
    void bashCompletesCommandsOptionsAndActions(@TempDir Path folder) throws IOException {
        Path script =
                Files.writeString(folder.resolve("script"), CompletionCommand.script(CompletionCommand.Shell.BASH));
        assertThat(complete(script, "caravan s"))
                .contains("status", "stop", "serve")
                .doesNotContain("run");
        assertThat(complete(script, "caravan stop --pu")).containsExactly("--purge");
        assertThat(complete(script, "caravan acl boot")).containsExactly("bootstrap");
    }

    private static List<String> complete(Path script, String typed) throws IOException {
        String tab = """
                source "$1"
                COMP_LINE=$2 COMP_WORDS=($2)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_caravan
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        Process bash = new ProcessBuilder("bash", "-c", tab, "bash", script.toString(), typed).start();
        return new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
    }
}
