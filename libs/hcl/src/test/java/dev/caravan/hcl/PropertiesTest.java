package dev.caravan.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropertiesTest {
    private static final int RUNS = 500;
    private static final List<String> FRAGMENTS = List.of(
            "a", " ", "\n", "\"", "\\", "$", "%", "{", "}", "${", "%{", "~", "#", "é", "🚚", "\t", "<", ": ", "- ");

    private record Term(String text, int precedence, BigDecimal value) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void arithmeticAgreesWithAModel(long seed) {
        var random = new Random(seed);
        for (int i = 0; i < RUNS; i++) {
            Term term = term(random, 5);
            assertThat(Reader.value(term.text()).asNumber()).as(term.text()).isEqualByComparingTo(term.value());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aValueSurvivesBeingWrittenAsHclJsonOrYaml(long seed) {
        var random = new Random(seed);
        for (int i = 0; i < RUNS; i++) {
            Value value = value(random, 3);
            String text = write(value);
            assertThat(Reader.value(text)).as(text).isEqualTo(value);
            assertThat(Reader.value("jsondecode(jsonencode(" + text + "))"))
                    .as(text)
                    .isEqualTo(value);
            assertThat(Reader.value("yamldecode(yamlencode(" + text + "))"))
                    .as(text)
                    .isEqualTo(value);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aDamagedExampleIsReadOrRefusedButNeverCrashes(long seed) throws IOException {
        var random = new Random(seed);
        List<String> examples = ExpressionsTest.examples();
        int refused = 0;
        for (int i = 0; i < 4 * RUNS; i++) {
            var text = new StringBuilder("value = " + pick(random, examples).split(" (==>|!!) ", 2)[0]);
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), pick(random, FRAGMENTS));
            refused += Reader.errors(text.toString()).isEmpty() ? 0 : 1;
        }
        assertThat(refused).isBetween(RUNS, 4 * RUNS - 100);
    }

    private static Term term(Random random, int depth) {
        if (depth == 0 || random.nextInt(5) == 0) {
            BigDecimal number = BigDecimal.valueOf(random.nextInt(2000) - 1000, random.nextInt(3));
            return new Term(number.toPlainString(), 3, number);
        }
        Term a = term(random, depth - 1);
        Term b = term(random, depth - 1);
        return switch (random.nextInt(4)) {
            case 0 -> new Term(within(a, 1) + " + " + within(b, 2), 1, a.value().add(b.value()));
            case 1 -> new Term(within(a, 1) + " - " + within(b, 2), 1, a.value().subtract(b.value()));
            case 2 -> new Term(within(a, 2) + " * " + within(b, 3), 2, a.value().multiply(b.value()));
            default ->
                new Term(
                        within(a, 1) + " < " + within(b, 1) + " ? " + a.text() + " : " + b.text(),
                        0,
                        a.value().min(b.value()));
        };
    }

    private static String within(Term term, int precedence) {
        return term.precedence() < precedence ? "(" + term.text() + ")" : term.text();
    }

    private static Value value(Random random, int depth) {
        var children = new HashMap<String, Value>();
        int kind = random.nextInt(depth == 0 ? 4 : 6);
        for (int i = kind < 4 ? 0 : random.nextInt(4); i > 0; i--) {
            children.put("k" + text(random, 4), value(random, depth - 1));
        }
        return switch (kind) {
            case 0 -> random.nextBoolean() ? Value.NULL : Value.of(random.nextBoolean());
            case 1 -> Value.of(BigDecimal.valueOf(random.nextLong(), random.nextInt(20)));
            case 2, 3 -> Value.of(text(random, kind == 2 ? 6 : 90));
            case 4 -> ListValue.tuple(children.values());
            default -> MapValue.object(children);
        };
    }

    private static String text(Random random, int most) {
        return Stream.generate(() -> pick(random, FRAGMENTS))
                .limit(random.nextInt(most))
                .collect(Collectors.joining());
    }

    private static String write(Value value) {
        return switch (value) {
            case Value.Str(String text) ->
                '"'
                        + text.replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                                .replace("\n", "\\n")
                                .replace("${", "$${")
                                .replace("%{", "%%{")
                        + '"';
            case ListValue seq ->
                seq.asList().stream().map(PropertiesTest::write).collect(Collectors.joining(",", "[", "]"));
            case MapValue obj ->
                obj.asMap().entrySet().stream()
                        .map(entry -> write(Value.of(entry.getKey())) + " = " + write(entry.getValue()))
                        .collect(Collectors.joining("\n", "{", "}"));
            default -> Reader.show(value);
        };
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
