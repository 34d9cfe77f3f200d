package dev.caravan.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.caravan.template.ExamplesTest.Example;
import dev.caravan.template.function.FunctionNames;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PropertiesTest {
    private static final List<String> PIECES = List.of(
            "a", "é", "😀", " ", "\\n", "\\t", ":", "-", "#", "'", "\\\"", "\\\\", "1", ".", "no", "~", "[", "&", "0x",
            "e");
    private static final List<String> OPERANDS = List.of(
            "0",
            "1",
            "-1",
            "3",
            "9223372036854775807",
            "-9223372036854775808",
            "1.5",
            "1e308",
            "(divide 0.0 0.0)",
            "true",
            "nil",
            "``",
            "`a`",
            "`a/b,c`",
            "`%v`",
            "\"\\xff\"",
            "`1h`",
            "sprig_now",
            "sprig_list",
            "(sprig_list 1 `a` nil)",
            "(sprig_dict `a` 1)",
            "(service `web`)",
            "(tree `app`)",
            "(nomadVar `jobs/a`)",
            "scratch");

    private final Random random = new Random(20_300_102);

    @Test
    void answersInAnyOrderLeadToTheSameOutputAndOnlyNeededQueries() {
        List<Example> examples = ExamplesTest.read("sources.txt").stream()
                .filter(it -> !it.fails())
                .toList();
        for (int round = 0; round < 200; round++) {
            String source =
                    pick(examples).template() + pick(examples).template().replace("\"t\"", "\"u\"");
            RenderResult whole = World.render(source, World.ANSWERS);
            var known = new HashMap<TemplateQuery, QueryAnswer>();
            while (World.render(source, known) instanceof RenderResult.Waiting waiting) {
                assertThat(whole.asked()).as(source).containsAll(waiting.asked());
                TemplateQuery next = pick(List.copyOf(waiting.missing()));
                assertThat(known.put(next, World.ANSWERS.get(next))).as(source).isNull();
            }
            assertThat(World.render(source, known)).as(source).isEqualTo(whole);
        }
    }

    @Test
    void valuesSurviveJsonAndYaml() {
        for (int round = 0; round < 1_000; round++) {
            String value = "{{ $v := " + value(3) + " }}";
            String json = World.outcome(value + "{{ toJSON $v }}");
            assertThat(json).doesNotStartWith("error");
            assertThat(World.outcome(value + "{{ toJSONPretty $v | parseJSON | toJSON }}"))
                    .isEqualTo(json);
            assertThat(World.outcome(value + "{{ toYAML $v | printf \"%s\\n\" | parseYAML | toJSON }}"))
                    .as(value)
                    .isEqualTo(json);
        }
    }

    @Test
    void anyBytesPassThroughUnchanged() {
        for (int round = 0; round < 200; round++) {
            byte[] bytes = new byte[random.nextInt(200)];
            random.nextBytes(bytes);
            GoTemplate template = World.parse("{{ file `f` | base64Encode | base64Decode | printf `%s` }}");
            var snapshot = World.snapshot(Map.of(new TemplateQuery.File("f"), QueryAnswer.of(bytes)));

            assertThat(((RenderResult.Done) template.render(snapshot, GoTemplate.Options.LENIENT)).content())
                    .isEqualTo(bytes);
        }
    }

    @Test
    void everyFunctionAnswersOrRefusesWhateverItIsGiven() {
        for (String function : FunctionNames.ALL.stream().sorted().toList()) {
            for (int round = 0; round < Integer.getInteger("rounds", 40); round++) {
                String source = "{{ " + function + " " + some(random.nextInt(4), () -> pick(OPERANDS)) + " }}";
                assertThatCode(() -> World.outcome(source)).as(source).doesNotThrowAnyException();
            }
        }
    }

    @Test
    void aDamagedTemplateIsRenderedOrRefused() {
        List<Example> examples = Stream.of("language.txt", "functions.txt", "sources.txt")
                .flatMap(file -> ExamplesTest.read(file).stream())
                .toList();
        for (int round = 0; round < 5_000; round++) {
            byte[] source = pick(examples).template().getBytes(UTF_8);
            source[random.nextInt(source.length)] =
                    random.nextBoolean() ? (byte) random.nextInt() : source[random.nextInt(source.length)];
            assertThatCode(() -> TemplateFuzzer.fuzzerTestOneInput(source))
                    .as(new String(source, UTF_8))
                    .doesNotThrowAnyException();
        }
    }

    private String value(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> String.valueOf(random.nextInt());
            case 1 -> pick(List.of("true", "false", "0.25", "-1e-9"));
            case 2, 3 -> string();
            case 4 -> "(sprig_list " + some(random.nextInt(4), () -> value(depth - 1)) + ")";
            default -> "(sprig_dict " + some(random.nextInt(4), () -> string() + " " + value(depth - 1)) + ")";
        };
    }

    private String string() {
        return IntStream.range(0, random.nextInt(5))
                .mapToObj(_ -> pick(PIECES))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private static String some(int count, Supplier<String> each) {
        return Stream.generate(each).limit(count).collect(Collectors.joining(" "));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
