package dev.caravan.api.plumbing.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.features.internal.StrictJson;
import dev.caravan.events.internal.LeaseRequest;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestsTest {
    private static Body body(String text) {
        return Body.parse(text.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void aBodyIsReadAsGoReadsIt() {
        Body body = body("\uFEFF{\r\n\t\"name\": \"café\", \"Count\": null}");
        assertThat(body.text("Name")).isEqualTo("café");
        assertThat(body.number("Count")).isEmpty();
    }

    @Test
    void aMistakeNamesItsPlace() {
        assertThatThrownBy(() -> body("{\n\"a\": 1,,}")).hasMessageContaining("line 2, column 8");
        assertThatThrownBy(() -> body("{} {}"))
                .hasMessageContaining("not valid JSON")
                .hasMessageNotContaining("jackson");
        assertThatThrownBy(() -> body("[]")).hasMessageContaining("JSON object");
        assertThatThrownBy(() ->
                        body("{\"Target\": {\"Group\": 7}}").object("Target").text("Group"))
                .hasMessage("Target.Group: must be a string");
        assertThatThrownBy(() -> body("{\"a\":".repeat(200_000))).hasMessageContaining("nested more than 64");
    }

    @Test
    void anotherServicesRequestMustBeWhole() {
        assertThatThrownBy(() ->
                        StrictJson.read("{\"Process\": \"p\"}".getBytes(StandardCharsets.UTF_8), LeaseRequest.class))
                .hasMessage("URL: must be specified");
    }

    @Test
    void parametersAreReadAsNomadReadsThem() {
        assertThat(Parameters.flag("all", "")).isTrue();
        assertThat(Parameters.flag("all", "F")).isFalse();
        assertThatThrownBy(() -> Parameters.flag("all", "yes")).hasMessage("all: must be true or false");
        assertThat(Parameters.number("index", "")).isEmpty();
        assertThatThrownBy(() -> Parameters.number("index", "-1")).hasMessageStartingWith("index:");
        assertThatThrownBy(() -> Parameters.number("index", "9".repeat(19))).hasMessageStartingWith("index:");
        assertThat(Parameters.waitTime("0s")).hasMinutes(5);
        assertThat(Parameters.waitTime("30s")).hasSeconds(30);
        assertThat(Parameters.waitTime("1h")).hasMinutes(10);
        assertThat(Parameters.since("1h", Instant.ofEpochSecond(3601))).isEqualTo(Instant.ofEpochSecond(1));
        assertThat(Parameters.wrongRegion("global", "west")).isEmpty();
        assertThat(Parameters.wrongRegion("east", "west")).isPresent();
    }

    @Test
    void pagesByAgeGoOnWhereTheLastEnded() {
        Function<String, Page> from = token -> Page.oldestFirst(
                Stream.of("ten.chars.", "nine.char", "a.c", "a.b"),
                String::length,
                it -> it,
                it -> it,
                new Page.Request(1, token, false, _ -> true));
        var seen = new ArrayList<Object>();
        for (Page page = from.apply("");
                seen.addAll(page.items()) && !page.nextToken().isEmpty(); ) {
            page = from.apply(page.nextToken());
        }
        assertThat(seen).containsExactly("a.b", "a.c", "nine.char", "ten.chars.");
        assertThatThrownBy(() -> from.apply("a.b")).hasMessageContaining("next_token");
    }

    @Test
    void pagesCoverAListOnceInEitherDirection() {
        List<String> all = List.of("a", "b c", "b+c", "z/%", "é");
        for (boolean reverse : List.of(false, true)) {
            for (int size = 1; size <= all.size() + 1; size++) {
                var seen = new ArrayList<Object>();
                String token = "";
                do {
                    Page page = Page.of(
                            all.stream(), it -> it, it -> it, new Page.Request(size, token, reverse, _ -> true));
                    assertThat(page.items()).hasSizeBetween(1, size);
                    seen.addAll(page.items());
                    token = page.nextToken();
                    assertThat(token).matches("[!-~]*");
                } while (!token.isEmpty());
                assertThat(seen).isEqualTo(reverse ? all.reversed() : all);
            }
        }
    }
}
