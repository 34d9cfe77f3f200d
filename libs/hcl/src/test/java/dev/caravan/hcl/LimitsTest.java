package dev.caravan.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.caravan.hcl.diagnostic.HclLimits;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The tests of this module run in a heap of 256 MB. */
class LimitsTest {
    private static final String DEEP = "nested too deeply";
    private static final String WORK = "too much work";
    private static final String LARGE = "too large";
    private static final String LONG_TEXT = "format(\"%900000s\", \"\")";

    static Stream<Arguments> excesses() {
        return Stream.of(
                excess("size", () -> "#".repeat(HclLimits.FILE_SIZE + 1), LARGE),
                excess("tokens", () -> "value = [" + "1,".repeat(2_000_000) + "]", "too long"),
                excess("JSON tokens", () -> "{\"value\": [" + "1,".repeat(2_000_000) + "1]}", "too long"),
                excess("JSON templates", () -> "{\"value\": [" + "\"${a}\",".repeat(500_000) + "1]}", "too long"),
                excess("blocks", () -> "limits {\n".repeat(50_000), DEEP),
                excess("brackets", () -> "value = " + "[({a=".repeat(50_000), DEEP),
                excess("signs", () -> "value = " + "-!".repeat(50_000) + "1", DEEP),
                excess("conditions", () -> "value = " + "a ? b : ".repeat(50_000), DEEP),
                excess("splats", () -> "value = a" + "[*]".repeat(50_000), DEEP),
                excess("strings", () -> "value = " + "\"${".repeat(50_000), DEEP),
                excess("directives", () -> "value = \"" + "%{if a}".repeat(50_000) + "\"", DEEP),
                excess("JSON", () -> "[".repeat(50_000), DEEP),
                excess("YAML", () -> "value = yamldecode(\"" + "[".repeat(50_000) + "\")", DEEP),
                excess("deep locals", () -> locals(200, "[@]"), DEEP),
                excess("doubled lists", () -> locals(60, "[@, @]"), LARGE),
                excess("doubled text", () -> locals(60, "\"${@}${@}\""), LARGE),
                excess("squares", () -> locals(60, "@ * @"), "digits"),
                excess("range", () -> "value = range(1e15)", LARGE),
                excess("range in try", () -> "value = try(range(1e15), 1)", LARGE),
                excess("loops", () -> loops("1"), WORK),
                excess("failures", () -> loops("try(var.a, 1)"), WORK),
                excess("division", () -> loops("a / 7"), WORK),
                excess("calls", () -> loops("format(\"%v\", md5(a))"), WORK),
                excess("product", () -> "value = setproduct(range(999), range(999), range(999))", WORK),
                excess("indent", () -> "value = indent(2e9, \"\\n\")", LARGE),
                excess("replace", () -> "value = replace(" + LONG_TEXT + ", \" \", " + LONG_TEXT + ")", LARGE),
                excess("pattern", () -> "value = regex(\"((a{999}){999}){999}\", \"\")", LARGE),
                excess("rescans", () -> "value = regexall(\" *x| \", " + LONG_TEXT + ")", WORK),
                excess("bcrypt", () -> loops("bcrypt(a)"), WORK),
                excess(
                        "dynamic",
                        () -> "dynamic \"limits\" {\nfor_each = range(99)\ncontent {\n".repeat(5) + "}}".repeat(5),
                        WORK),
                excess("errors", () -> "a = 'x'\n".repeat(200_000), "stopped after 100 errors"),
                excess("comments", () -> "value = <<E\n" + "${a /*}\n".repeat(200_000) + "E\n", "never closed"));
    }

    @ParameterizedTest
    @MethodSource("excesses")
    void isRefused(Supplier<String> text, String reason) {
        assertThat(Reader.errors(text.get())).anyMatch(error -> error.contains(reason));
    }

    @Test
    void longChainsAndLargeFilesAreWithinTheLimits() {
        assertThat(Reader.read("value = 0" + " + 1".repeat(200_000))).containsExactly("value=200000");
        assertThat(Reader.read("server \"a\" {\n  name = \"a${1}b\"\n}\n".repeat(50_000)))
                .hasSize(50_000);
        assertThat(Reader.read("value = length([for a in range(300) : [for b in range(300) : a * b]])"))
                .containsExactly("value=300");
    }

    private static Arguments excess(String name, Supplier<String> text, String reason) {
        return arguments(named(name, text), reason);
    }

    private static String locals(int count, String step) {
        return IntStream.range(1, count)
                .mapToObj(i -> "l" + i + " = " + step.replace("@", "local.l" + (i - 1)) + "\n")
                .collect(Collectors.joining("", "locals {\nl0 = 11\n", "}"));
    }

    private static String loops(String body) {
        return "value = [for b in range(999) : length([for c in range(999) : length([for a in range(999) : " + body
                + "])])]";
    }
}
