package dev.caravan.hcl;

import static dev.caravan.hcl.Reader.errors;
import static dev.caravan.hcl.Reader.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.diagnostic.SourceText;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VariablesEvaluatorTest {
    @Test
    void flagsBeatFilesWhichBeatTheEnvironmentWhichBeatsDefaults() {
        HclInputs inputs = new HclInputs(
                Map.of("a", "flag"),
                List.of(
                        SourceText.of("one", "a = \"one\"\nb = \"one\"\nc = \"one\""),
                        SourceText.of("two", "{\"b\": \"${two}\"}")),
                Map.of("a", "env", "c", "env", "d", "env", "undeclared", "env"),
                null,
                _ -> false);

        assertThat(read("variables { a = \"\", b = \"\", c = \"\", d = \"\", e = \"default\" }\nvalue = var", inputs))
                .containsExactly("value={a: 'flag', b: '${two}', c: 'one', d: 'env', e: 'default'}");
    }

    @Test
    void aFlagIsTextUnlessTheTypeIsStructured() {
        HclInputs inputs = HclInputs.NONE.withFlags(Map.of("a", "[1]", "b", "[1]", "c", "3"));

        assertThat(read("""
                variable "a" {}
                variable "b" { type = list(string) }
                variable "c" { default = 1 }
                value = var
                """, inputs)).containsExactly("value={a: '[1]', b: ['1'], c: 3}");
    }

    @Test
    void eachMistakeIsReportedOnceAndItsUsesStayQuiet() {
        HclInputs inputs = HclInputs.NONE.withFlags(Map.of("cuont", "1", "size", "0"));

        assertThat(errors("""
                variable "count" {}
                variable "ports" {
                  type    = list(number)
                  default = [1, "http"]
                }
                variable "size" {
                  type = number
                  validation {
                    condition     = var.size > 0
                    error_message = "Too small."
                  }
                }
                variable "odd" { type = strnig }
                locals { twice = var.count * 2 }
                value = [var.count, var.ports, local.twice]
                """, inputs))
                .containsExactly(
                        "1:1 the variable \"count\" has no value (give it one, or declare a default)",
                        "4:13 invalid value for the variable \"ports\": element 1: a number is required, but this is a string",
                        "9:21 invalid value for the variable \"size\": Too small.",
                        "13:25 there is no type named \"strnig\" (did you mean \"string\"?)",
                        "a value is given for the variable \"cuont\", which is not declared (did you mean \"count\"?)");
    }

    @Test
    void localsMayComeInAnyOrderAndChainWithoutLimit() {
        String chain = IntStream.range(0, 20_000)
                .mapToObj(i -> "l" + i + " = local.l" + (i + 1) + " + 1\n")
                .collect(Collectors.joining());

        assertThat(read("value = local.l0\nlocals {\n" + chain + "}\nlocals { l20000 = 0 }"))
                .containsExactly("value=20000");
    }

    @Test
    void aCycleOfLocalsIsNamed() {
        assertThat(errors("locals {\n a = local.b\n b = [local.c]\n c = local.b\n}\nvalue = local.a"))
                .containsExactly("4:6 locals form a cycle: local.b -> local.c -> local.b");
    }
}
