package dev.caravan.jobspec;

import static dev.caravan.jobspec.Jobs.group;
import static dev.caravan.jobspec.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.jobspec.diff.JobDiff;
import dev.caravan.jobspec.diff.JobDiffs;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a new version of a job changes: its diff, and whether allocations must be replaced. */
class ChangesTest {
    private static final Job PLAIN = job("", "", "");

    private static String replacement(Job job) {
        return ReplacementHash.hash(job, group(job));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            true  | meta { a = 1 } | ''                             | ''
            true  | ''             | network { port "a" {} }        | ''
            true  | ''             | ephemeral_disk { size = 400 }  | ''
            true  | ''             | ''                             | env { A = 1 }
            true  | ''             | ''                             | user = "miller"
            true  | ''             | ''                             | resources { memory = 64 }
            true  | ''             | ''                             | logs { disabled = true }
            true  | ''             | ''                             | template { data = "a"; destination = "b" }
            false | priority = 9   | count = 3                      | ''
            false | ''             | update { canary = 1 }          | restart { attempts = 0 }
            false | ''             | service { tags = ["a"] }       | service { name = "b" }
            false | ''             | constraint { distinct_hosts = true } | kill_timeout = "9s"
            false | ''             | ''                             | logs { max_files = 2 }
            """)
    void onlySomeChangesReplaceAllocations(boolean replaces, String inJob, String inGroup, String inTask) {
        assertThat(!replacement(job(inJob, inGroup, inTask)).equals(replacement(PLAIN)))
                .isEqualTo(replaces);
    }

    @Test
    void rearrangingAFileReplacesNothing() {
        Job one = job("meta { a = 1 }", "network { port \"a\" {}; port \"b\" {} }", "env { A = 1; B = 2 }");
        Job other = job(
                "",
                "network { mode = \"host\"; port \"b\" {}; port \"a\" {} }",
                "meta { a = 1 }; env { B = 2; A = 1 }");

        assertThat(replacement(one)).isEqualTo(replacement(other));
    }

    /** If this fails, an upgrade would replace every allocation of every cluster. */
    @Test
    void digestsNeverChange() {
        String task = "Config=(7:command10:/bin/grind)Driver=8:raw_execName=5:grindResources={CPU=#100;}";

        assertThat(replacement(PLAIN))
                .isEqualTo(Digest.of(("Tasks=[{" + task + "}]").getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void aPlanShowsEachChangeAndWhatItForces() {
        Job old = job("", "service { tags = [\"a\", \"b\"] }", "env { COLOUR = \"red\" }");
        Job next = job("", "count = 2; service { tags = [\"b\", \"c\"] }", "env { COLOUR = \"blue\" }");
        var updates = Map.of("wheel", Map.of("create", 1L, "create/destroy update", 1L, "ignore", 0L));

        JsonNode group = Json.tree(JobDiffs.annotate(JobDiffs.between(old, next), updates))
                .at("/TaskGroups/0");

        assertThat(text(group, "/Updates")).isEqualTo("{create:1,create/destroy update:1}");
        assertThat(text(group, "/Fields"))
                .isEqualTo("[{Type:Edited,Name:Count,Old:1,New:2,Annotations:[forces create]}]");
        assertThat(group.at("/Objects/0/Objects/0/Fields").findValuesAsText("Type"))
                .containsExactly("None", "Added", "Deleted");
        assertThat(text(group, "/Tasks/0"))
                .isEqualTo("{Type:Edited,Name:grind,"
                        + "Fields:[{Type:Edited,Name:Env[COLOUR],Old:red,New:blue,Annotations:[]}],Objects:[],"
                        + "Annotations:[forces create/destroy update]}");
    }

    @Test
    void aTasksServiceChangesInPlace() {
        JobDiff diff = JobDiffs.annotate(JobDiffs.between(PLAIN, job("", "", "service {}")), Map.of());

        assertThat(diff.taskGroups().getFirst().tasks().getFirst().annotations())
                .containsExactly("forces in-place update");
    }

    @Test
    void aNewJobIsAllAddedAndAnUnchangedOneShowsNothing() {
        assertThat(Json.tree(JobDiffs.between(null, PLAIN)).findValuesAsText("Type"))
                .containsOnly("Added");
        assertThat(Json.tree(JobDiffs.between(PLAIN, null)).findValuesAsText("Type"))
                .containsOnly("Deleted");
        assertThat(Json.tree(JobDiffs.between(PLAIN, PLAIN)).findValuesAsText("Type"))
                .containsExactly("None", "None", "None");
    }

    private static String text(JsonNode node, String pointer) {
        return node.at(pointer).toString().replace("\"", "");
    }
}
