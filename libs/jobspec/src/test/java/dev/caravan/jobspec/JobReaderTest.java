package dev.caravan.jobspec;

import static dev.caravan.jobspec.Jobs.group;
import static dev.caravan.jobspec.Jobs.problems;
import static dev.caravan.jobspec.Jobs.readJson;
import static dev.caravan.jobspec.Jobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.model.job.DelayFunction;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.RestartMode;
import dev.caravan.model.job.RestartPolicy;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobReaderTest {
    private static final String TASK = "{'Name':'grind','Driver':'raw_exec','Config':{'command':'/bin/grind'}}";

    private static String json(String inJob, String inGroup) {
        return "{'ID':'mill',%s'TaskGroups':[{'Name':'wheel',%s'Tasks':[%s]}]}".formatted(inJob, inGroup, TASK);
    }

    @Test
    void aBareServiceJobGetsNomadsDefaults() {
        ReadJob read = readJson(json("", ""));
        Job job = read.job();

        assertThat(read.warnings()).isEmpty();
        assertThat(List.of(job.name(), job.namespace(), job.region(), job.nodePool()))
                .containsExactly("mill", "default", "global", "default");
        assertThat(job.type()).isEqualTo(JobType.SERVICE);
        assertThat(job.priority()).isEqualTo(50);
        assertThat(job.datacenters()).containsExactly("*");
        assertThat(group(job).count()).isEqualTo(1);
        assertThat(group(job).update().minHealthyTime()).hasSeconds(10);
        assertThat(group(job).reschedulePolicy().unlimited()).isTrue();
        assertThat(task(job).restartPolicy())
                .isEqualTo(
                        new RestartPolicy(2, Duration.ofMinutes(30), Duration.ofSeconds(15), RestartMode.FAIL, false));
        assertThat(List.of(task(job).resources().cpu(), task(job).resources().memoryMb()))
                .containsExactly(100, 300);
    }

    @Test
    void aBatchJobHasItsOwnPoliciesAndNoRollout() {
        TaskGroup group = group(readJson(json("'Type':'batch',", "")).job());

        assertThat(group.update()).isNull();
        assertThat(group.migrate()).isNull();
        assertThat(group.restartPolicy().attempts()).isEqualTo(3);
        assertThat(group.reschedulePolicy())
                .isEqualTo(new ReschedulePolicy(
                        1, Duration.ofDays(1), Duration.ofSeconds(5), DelayFunction.CONSTANT, Duration.ZERO, false));
    }

    @Test
    void nullIsUnsetButZeroIsNot() {
        String update = "'Update':{'Canary':2,'MaxParallel':3},";
        TaskGroup group = group(readJson(json(update, "'Count':0,'Update':{'Canary':0,'MaxParallel':null},"))
                .job());

        assertThat(List.of(
                        group.count(), group.update().canary(), group.update().maxParallel()))
                .containsExactly(0, 0, 3);
    }

    @Test
    void caseDoesNotCountInNames() {
        assertThat(readJson(json("'pRiOrItY':70,", "'count':2,")).job())
                .isEqualTo(readJson(json("'Priority':70,", "'Count':2,")).job());
        assertThat(problems(() -> readJson(json("", "'count':2,'Count':3,"))))
                .singleElement()
                .asString()
                .contains("Count: is set twice");
    }

    @Test
    void whatTheServerOwnsIsDroppedInSilence() {
        ReadJob read =
                readJson(json("'Status':'running','Version':7,'SubmitTime':1798175893329133515,'Stop':true,", ""));

        assertThat(read.job()).isEqualTo(readJson(json("", "")).job());
        assertThat(read.stop()).isTrue();
        assertThat(read.warnings()).isEmpty();
    }

    @Test
    void aBatchJobThatNomadServedIsRead() {
        String served = json(
                        "'Type':'batch','Update':{'Stagger':0,'MaxParallel':0,'HealthCheck':''},",
                        "'PreventRescheduleOnLost':false,")
                .replace("'Driver'", "'Identity':{'Name':'default','Audience':['nomadproject.io']},'Driver'");

        assertThat(readJson(served)).isEqualTo(readJson(json("'Type':'batch',", "")));
    }

    @Test
    void aMisspeltMemberIsRefusedAndAnyOtherUnknownOneIsWarnedAbout() {
        assertThat(Jobs.problems(() -> readJson(json("'node_pool':'x','VaultToken':'',", "'Cuont':0,"))))
                .satisfiesExactly(
                        it -> assertThat(it).endsWith("\"node_pool\" is unknown; in API JSON it is \"NodePool\""),
                        it -> assertThat(it).endsWith("\"Cuont\" is unknown; did you mean \"Count\"?"));
        assertThat(readJson(json("'Horoscope':'x',", "")).warnings())
                .containsExactly("Job: the unknown member \"Horoscope\" is ignored");
    }

    @Test
    void anotherNamespaceForTheWholeJobIsRefused() {
        assertThat(Jobs.problems(() -> readJson(json("'ConsulNamespace':'x','VaultNamespace':'default',", ""))))
                .singleElement()
                .asString()
                .contains("ConsulNamespace: is not supported");
    }

    @Test
    void everyIndependentMistakeIsNamedOnce() {
        String json = json("'Priority':'high','Meta':{'a':1},", "'Count':-1,'ShutdownDelay':'5s',")
                .replace("raw_exec", "raw-exec");

        assertThat(problems(() -> readJson(json)))
                .containsExactlyInAnyOrder(
                        "Priority: must be a whole number, not a string",
                        "Meta[a]: must be a string, not 1",
                        "TaskGroups[wheel].Count: cannot be negative, but is -1",
                        "TaskGroups[wheel].ShutdownDelay: must be a whole number of nanoseconds, not a string",
                        "TaskGroups[wheel].Tasks[grind].Driver: unknown driver \"raw-exec\"; did you mean \"raw_exec\"?");
    }

    private static Job inNorth(String region) {
        String json = json("'Namespace':'own','Region':'" + region + "',", "").replace('\'', '"');
        return JobReader.fromApiJson(Json.read(json, JsonNode.class), new JobContext("north", "flour"))
                .job();
    }

    @Test
    void aJobForAnotherRegionIsRefusedAndGlobalMeansOurs() {
        assertThat(inNorth("global").region()).isEqualTo("north");
        assertThat(inNorth("north").namespace()).isEqualTo("flour");
        assertThat(problems(() -> inNorth("south"))).singleElement().asString().contains("\"south\"", "\"north\"");
    }

    @Test
    void limitsAreStatedWhenPassed() {
        String deep = json("", "").replace("'/bin/grind'", "[".repeat(40) + "]".repeat(40));
        String many = json("'Constraints':[" + "{},".repeat(BlockDraft.MAX_BLOCKS) + "{}],", "");
        String faulty = json("'Constraints':[" + "{},".repeat(500) + "{}],", "");

        assertThat(problems(() -> readJson(deep))).anyMatch(problem -> problem.contains("nested more than 32 deep"));
        assertThat(problems(() -> readJson(many))).containsExactly("Job: a job may have at most 20000 blocks");
        assertThat(problems(() -> readJson(faulty))).hasSize(101).last().isEqualTo("stopped after 100 problems");
        assertThat(problems(() -> readJson(json("", "'Count':50001,"))))
                .singleElement()
                .asString()
                .contains("at most 50000");
        assertThat(problems(() -> readJson("[]"))).containsExactly("Job: must be an object, not a list");
    }
}
