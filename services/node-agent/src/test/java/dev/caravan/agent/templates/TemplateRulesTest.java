package dev.caravan.agent.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.job.TemplateWait;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateRulesTest {
    @Test
    void anEnvFileReadsAsItDoesInNomad() throws EnvFile.Malformed {
        String file = """
                \uFEFFA=a b  # comment
                 export B = "x\\n\\u00e9\\"" # comment
                C='a\\n#'

                # comment
                D=a#b
                E=a"b c"'d' e
                F=$A
                G=
                H=a\\nb\r
                I.J={"a": "b"}""";

        assertThat(EnvFile.parse(file.getBytes(UTF_8)))
                .isEqualTo(Map.of(
                        "A", "a b", "B", "x\né\"", "C", "a\\n#", "D", "a", "E", "ab cd e", "F", "$A", "G", "", "H",
                        "a\\nb", "I.J", "{a: b}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hush", "A B=hush", "A=\"hush", "A=hush's", "A=\"hush\\q\"", "A=\"hush\\u0000\""})
    void aBadLineIsNumberedAndNotQuoted(String line) {
        assertThatThrownBy(() -> EnvFile.parse(("OK=1\n" + line).getBytes(UTF_8)))
                .hasMessageStartingWith("line 2 ")
                .hasMessageNotContaining("hush");
    }

    @Test
    void aChangeWaitsForStillnessButNoLongerThanItsMaximum() {
        var wait = new TemplateWait(Duration.ofSeconds(5), Duration.ofSeconds(12));
        Quiescence held = Quiescence.after(null, "a", at(0));
        assertThat(Quiescence.after(held, "a", at(4)).due(wait)).isEqualTo(at(5));

        held = Quiescence.after(held, "b", at(4));
        assertThat(held.due(wait)).isEqualTo(at(9));
        assertThat(Quiescence.after(held, "c", at(8)).due(wait)).isEqualTo(at(12));
    }

    @Test
    void aChangeIsOwedExactlyWhileTheFileDiffersFromWhatTheTaskTookIn() throws IOException {
        var random = new Random(21);
        RenderedFiles rendered =
                RenderedFiles.empty("seed").written("f", "0", at(1)).delivered("f");
        String file = "0";
        String taken = "0";
        for (int step = 0; step < 2_000; step++) {
            switch (random.nextInt(3)) {
                case 0 -> {
                    file = String.valueOf(random.nextInt(3));
                    rendered = rendered.writing("f");
                    assertThat(rendered.delivered("f"))
                            .as("half a write is not delivered")
                            .isEqualTo(rendered);
                    rendered = rendered.written("f", file, at(1));
                }
                case 1 -> {
                    taken = file;
                    rendered = rendered.delivered("f");
                }
                default -> rendered = Json.MAPPER.readValue(Json.bytes(rendered), RenderedFiles.class);
            }
            assertThat(rendered.isOwed("f")).isEqualTo(!file.equals(taken));
        }
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
