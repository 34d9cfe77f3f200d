package dev.caravan.cli.help;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** These examples end each command's help. They are read only when help is shown. */
public final class HelpExamples {
    public record Example(String line, String purpose) {
        public List<String> arguments() {
            return List.of(line.substring("caravan ".length()).split(" ", -1));
        }
    }

    private HelpExamples() {}

    public static List<Example> of(String command) {
        try (InputStream in = Objects.requireNonNull(HelpExamples.class.getResourceAsStream("examples.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> line.split(" # ", 2))
                    .map(parts -> new Example(parts[0], parts[1]))
                    .filter(example -> example.arguments().getFirst().equals(command))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String afterFooter(CommandLine.Help help) {
        return of(help.commandSpec().name()).stream()
                .map(it -> "  # %s%n  %s%n".formatted(it.purpose(), it.line()))
                .collect(Collectors.joining("", help.footer() + "%nExamples:%n".formatted(), ""));
    }
}
