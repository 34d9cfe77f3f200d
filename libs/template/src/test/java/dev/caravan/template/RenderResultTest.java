package dev.caravan.template;

import static dev.caravan.template.World.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.RenderInputs;
import dev.caravan.template.query.TemplateQuery;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RenderResultTest {
    private static Set<TemplateQuery> missing(String source, Map<TemplateQuery, QueryAnswer> answers) {
        return ((RenderResult.Waiting) World.render(source, answers)).missing();
    }

    @Test
    void independentQueriesAreAskedTogetherAndDependentOnesInTurn() {
        String source = "{{ key (key \"app/colour\") | parseJSON }}{{ if key \"b\" }}{{ key \"c\" }}{{ end }}";

        assertThat(missing(source, Map.of())).containsExactly(key("app/colour"), key("b"));
        assertThat(missing(source, World.ANSWERS)).containsExactly(key("red"), key("b"));
    }

    @Test
    void noAnswerIsNeverTakenForAnEmptyOne() {
        assertThat(missing("{{ keyOrDefault \"a\" \"d\" }}{{ range service \"web\" }}{{ end }}", Map.of()))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"key \"app/absent\"", "safeLs \"none\"", "safeTree \"none\"", "nomadVar \"jobs/a@other\""})
    void whatMustExistIsWaitedFor(String call) {
        assertThat(missing("{{ " + call + " }}", World.ANSWERS)).hasSize(1);
    }

    @Test
    void vaultIsNotWrittenToWithArgumentsThatAnAnswerCouldStillChange() {
        String source = """
                {{ $name := "a" }}{{ if keyExists "b" }}{{ $name = "b" }}{{ end }}
                {{ secret "pki/issue/web" (print "common_name=" $name) }}""";

        assertThat(missing(source, Map.of())).containsExactly(key("b"));
    }

    @Test
    void anErrorNamesItsLineAndItsColumnInCharacters() {
        assertThat(World.outcome("one\r\ntwo\né {{ 1 | toUper }}"))
                .isEqualTo("error: line 3, column 10: function \"toUper\" not defined; did you mean \"toUpper\"?");
        assertThat(World.outcome("\n{{ if 1 }}\n  {{ len (add 1 2) }}{{ end }}"))
                .startsWith("error: line 3, column 6: len:");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parseInt",
                "parseFloat",
                "parseBool",
                "parseJSON",
                "add 1",
                "eq 1",
                "printf \"[%s\" | parseYAML",
                "printf \"%s!\" | base64Decode",
                "sprig_toDate \"2006\"",
                "printf \"%s \" | sprig_urlParse",
                "sprig_keys"
            })
    void anErrorNeverQuotesAValue(String function) {
        assertThat(World.outcome("{{ (secret \"kv/data/db\").Data.data.password | " + function + " }}"))
                .startsWith("error: ")
                .doesNotContain("s3cret");
    }

    @Test
    void aStrictTemplateRefusesAMissingKey() {
        var strict = new GoTemplate.Options(true, Set.of());
        RenderResult rendering =
                World.parse("{{ (nomadVar \"jobs/a\").usr }}").render(World.snapshot(World.ANSWERS), strict);

        assertThat(World.outcome(rendering)).endsWith("map has no entry for key \"usr\"");
    }

    @Test
    void aDisabledFunctionFailsOnlyWhenCalled() {
        var options = new GoTemplate.Options(false, Set.of("env"));
        GoTemplate template = World.parse("{{ if false }}{{ env \"A\" }}{{ end }}\n{{ env \"A\" }}");

        assertThat(World.outcome(template.render(World.snapshot(Map.of()), options)))
                .isEqualTo("error: line 2, column 4: env: this function is disabled on this node");
    }

    @Test
    void otherDelimitersLeaveTheUsualOnesAsText() {
        GoTemplate template = GoTemplate.parse("{{ a }} [[- env \"NAME\" -]] [[/* c */]]!".getBytes(UTF_8), "[[", "]]");

        assertThat(World.outcome(template.render(World.snapshot(Map.of()), GoTemplate.Options.LENIENT)))
                .isEqualTo("{{ a }}café!");
    }

    @Test
    void randomValuesFollowTheSeedAlone() {
        String source = "{{ sprig_randAlphaNum 20 }}";
        var other = new RenderInputs(Map.of(), _ -> Optional.empty(), Instant.EPOCH, "another");

        assertThat(World.outcome(source))
                .isEqualTo(World.outcome(source))
                .isNotEqualTo(World.outcome(World.parse(source).render(other, GoTemplate.Options.LENIENT)));
    }
}
