package dev.caravan.hcl;

import static dev.caravan.hcl.Reader.errors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.SourceText;
import org.junit.jupiter.api.Test;

class DiagnosticsTest {
    @Test
    void showsThePlaceTheLineTheMarkAndANearName() {
        assertThatThrownBy(() -> Reader.read("\uFEFF# a\r\nserver \"駱é\" {\tcuont = 1 }\r\n"))
                .hasMessage("""
                        test.hcl:2:15: error: unknown attribute "cuont"
                          2 | server "駱é" {    cuont = 1 }
                            |                   ^^^^^
                          hint: did you mean "count"?""");
    }

    @Test
    void independentSyntaxErrorsAreAllReportedAndNoneIsMadeUp() {
        assertThat(errors("""
                server "a" {
                  name = 'x'
                  value = [
                    "a" "b",
                    "c",
                  ]
                  limits { count = 5MB }
                  count =
                  env {
                    A = "open
                  }
                }
                """))
                .map(error -> error.substring(0, error.indexOf(' ')))
                .containsExactly("2:10", "4:9", "7:20", "8:3", "10:9");
    }

    @Test
    void independentMistakesOfMeaningAreAllReported() {
        assertThat(errors("""
                server {}
                limts {}
                count = "many"
                count = 2
                name {}
                env = 3
                value = [var.a, nope(1)]
                """))
                .containsExactly(
                        "1:1 the block \"server\" needs a label: its name (write server \"name\" { ... })",
                        "2:1 unknown block \"limts\" (did you mean \"limits\"?)",
                        "3:9 invalid value for \"count\": a number is required, but this is a string",
                        "4:1 \"count\" is set twice (it was first set at line 3)",
                        "5:1 \"name\" is an attribute, not a block (write name = ...)",
                        "6:7 \"env\" is a block, but this is a number (write env { ... })",
                        "7:10 there is no variable named \"a\"",
                        "7:17 there is no function named \"nope\"");
    }

    @Test
    void aMissingBraceIsTracedByIndentation() {
        assertThat(errors("server \"a\" {\n  limits {\n    count = 1\n\n}\n"))
                .singleElement()
                .asString()
                .contains("1:1 this block has no closing brace", "block at line 2");
    }

    @Test
    void aMistakeInAJsonTemplateIsShownAtItsString() {
        assertThat(errors("{\n \"name\": \"\\n${var.a}\"\n}")).containsExactly("2:10 there is no variable named \"a\"");
    }

    @Test
    void theLineShownIsShortAndHasNoControlCharacters() {
        assertThatThrownBy(() -> Reader.read("name = \"\033[2J" + "x".repeat(5000)))
                .message()
                .doesNotContain("\033")
                .hasSizeLessThan(500);
    }

    @Test
    void whatCameAlongFromAPageIsNamed() {
        assertThatThrownBy(() ->
                        HclReader.read(SourceText.of("a", "```hcl\na = 1\n```\n"), HclInputs.NONE, new Diagnostics()))
                .hasMessageContaining("a:1:1: error: this is a fence from Markdown");
        assertThatThrownBy(() -> HclReader.read(SourceText.of("a", "// mine\n{}"), HclInputs.NONE, new Diagnostics()))
                .hasMessageContaining("a:2:1: error: this looks like JSON, which allows no comment");
    }
}
