package dev.caravan.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.template.function.FunctionNames;
import dev.caravan.template.function.TemplateFunctions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each line is {@code TEMPLATE ==> OUTPUT} or {@code TEMPLATE !! PART OF THE ERROR}, with ¶ for a line's end. */
class ExamplesTest {
    record Example(String template, boolean fails, String expected) {}

    static List<Example> read(String file) {
        try (var in = ExamplesTest.class.getResourceAsStream("/" + file)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(line -> {
                        String[] sides = line.replace('¶', '\n').split(" (==>|!!) ", 2);
                        return new Example(sides[0], line.contains(" !! "), sides[1]);
                    })
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"language.txt", "functions.txt", "sources.txt"})
    void everyExampleHolds(String file) {
        var wrong = new ArrayList<String>();
        for (Example example : read(file)) {
            String outcome = World.outcome(example.template());
            boolean holds = example.fails()
                    ? outcome.startsWith("error: ") && outcome.contains(example.expected())
                    : outcome.equals(example.expected());
            if (!holds) {
                wrong.add("\n%s\n  wanted %s\n  got    %s".formatted(example.template(), example.expected(), outcome));
            }
        }
        assertThat(read(file)).isNotEmpty();
        assertThat(wrong).isEmpty();
    }

    @Test
    void theParserKnowsExactlyTheFunctionsThatExist() {
        assertThat(FunctionNames.ALL).isEqualTo(TemplateFunctions.ALL.names()).containsAll(TemplateFunctions.STATEFUL);
    }
}
