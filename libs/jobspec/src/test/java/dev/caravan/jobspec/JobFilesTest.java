package dev.caravan.jobspec;

import static dev.caravan.jobspec.Jobs.HERE;
import static dev.caravan.jobspec.Jobs.file;
import static dev.caravan.jobspec.Jobs.group;
import static dev.caravan.jobspec.Jobs.job;
import static dev.caravan.jobspec.Jobs.parse;
import static dev.caravan.jobspec.Jobs.problems;
import static dev.caravan.jobspec.Jobs.read;
import static dev.caravan.jobspec.Jobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFilesTest {
    private static final String API_JSON = """
            {"ID": "mill", "TaskGroups": [{"Name": "wheel", "Count": 2, "Tasks": [{"Name": "grind",
              "Driver": "raw_exec", "Config": {"command": "/bin/grind"}, "Env": {"GRAIN": "rye"}}]}]}""";

    @ParameterizedTest
    @ValueSource(strings = {API_JSON, "\uFEFF{\"Job\": " + API_JSON + "}", "{\"job\": " + API_JSON + "}", """
        {"job": {"mill": {"group": {"wheel": {"count": 2, "task": {"grind": {
          "driver": "raw_exec", "config": {"command": "/bin/grind"}, "env": [{"GRAIN": "rye"}]}}}}}}}""", """
        job "mill"
        {
          group "wheel" { count = "2", task "grind" {
            driver = "raw_exec", config = { command = "/bin/grind" }
            env { "GRAIN" = "rye" }
          } }
        }"""})
    void everyFormGivesTheSameJob(String text) {
        Job job = job("", "count = 2", "env { GRAIN = \"rye\" }");

        assertThat(read(text).job()).isEqualTo(job);
        assertThat(read(text.replace("\n", "\r\n").replace("  ", "\t")).job()).isEqualTo(job);
    }

    @Test
    void aHeredocKeepsItsLineBreaksAsNomadDoes() {
        String text = file("", "", "env { A = <<EOT;one;two;EOT;}").replace("\n", "\r\n");

        assertThat(task(read(text).job()).env()).containsEntry("A", "one\r\ntwo\r\n");
    }

    @Test
    void anEncodingIsReadOrRefusedButNeverGuessed() {
        String text = "a\nblåbær";

        assertThat(JobSource.decode("f", text.getBytes(StandardCharsets.UTF_8))).isEqualTo(text);
        assertThat(JobSource.decode("f", ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE)))
                .isEqualTo(text);
        assertThat(problems(() -> JobSource.decode("f", text.getBytes(StandardCharsets.ISO_8859_1))))
                .containsExactly("f:2:3: error: this is not UTF-8: save the file in that encoding");
    }

    @Test
    void runTimeReferencesSurvive() {
        Job job = job(
                "constraint { attribute = meta.tier; value = \"a\" }",
                "",
                "env { P = \"${env[\"NOMAD_PORT_web\"]}:${attr.cpu.arch}\" }");

        assertThat(job.constraints()).containsExactly(new Constraint("${meta.tier}", "a", "="));
        assertThat(task(job).env()).containsEntry("P", "${env[\"NOMAD_PORT_web\"]}:${attr.cpu.arch}");
    }

    @Test
    void aFlagBeatsAFileWhichBeatsTheEnvironment() {
        String text = "variables {\na = 0\nb = 0\nc = 0\nd = 0\n}\n"
                + file("meta { all = \"${var.a}${var.b}${var.c}${var.d}\" }", "", "");
        var source = new JobSource(
                "mill.hcl",
                text,
                List.of(new JobSource.VarFile("v", "a = 2\nb = 2")),
                Map.of("a", "1"),
                Map.of("NOMAD_VAR_a", "3", "NOMAD_VAR_b", "3", "NOMAD_VAR_c", "3", "d", "3"),
                null);

        assertThat(JobFiles.parse(source).read(HERE).job().meta()).containsEntry("all", "1230");
        assertThat(problems(() -> JobFiles.parse(source.withFlags(Map.of("colour", "red")))))
                .singleElement()
                .asString()
                .contains("colour");
    }

    @Test
    void filesAreReadOnlyWhereAFolderIsGiven(@TempDir Path folder) throws IOException {
        Path motto = Files.writeString(folder.resolve("motto"), "slow and fine");
        String text = file("meta { motto = file(\"" + motto + "\") }", "", "");

        var local = new JobSource("mill.hcl", text, List.of(), Map.of(), Map.of(), folder);
        assertThat(JobFiles.parse(local).read(HERE).job().meta()).containsEntry("motto", "slow and fine");
        assertThat(problems(() -> parse(text)))
                .singleElement()
                .asString()
                .contains("file")
                .doesNotContain("slow");
    }

    @Test
    void shorthandsAreSpeltOut() {
        Job job = job(
                "vault { role = \"miller\" }; constraint { distinct_property = meta.rack; value = 2 }; task \"sweep\" { driver = \"qemu\" }",
                "network { port \"a\" { static = 80 }; port \"b\" {} }",
                "service { name = \"${JOB}-${TASK}\" }");
        TaskGroup wheel = job.group("wheel").orElseThrow();

        assertThat(job.constraints()).containsExactly(new Constraint("${meta.rack}", "2", "distinct_property"));
        assertThat(job.taskGroups()).extracting(TaskGroup::name).containsExactly("sweep", "wheel");
        assertThat(wheel.networks().getFirst().reservedPorts())
                .extracting(Port::label)
                .containsExactly("a");
        assertThat(wheel.tasks().getFirst().vault().role()).isEqualTo("miller");
        assertThat(wheel.tasks().getFirst().services().getFirst().name()).isEqualTo("mill-grind");
    }

    @Test
    void innerBlocksInheritWhatTheyLeaveUnset() {
        Job job = job("update { canary = 1 }", "update { max_parallel = 4 }; restart { attempts = 7 }", """
                restart { mode = "delay" }
                service { port = 80; on_update = "ignore_warnings"; check_restart { limit = 3; ignore_warnings = true }
                  check { type = "tcp"; interval = "5s"; timeout = "1s"; check_restart { grace = "9s" } } }""");
        Check check = task(job).services().getFirst().checks().getFirst();

        assertThat(List.of(group(job).update().canary(), group(job).update().maxParallel()))
                .containsExactly(1, 4);
        assertThat(task(job).restartPolicy().attempts()).isEqualTo(7);
        assertThat(check.checkRestart()).isEqualTo(new CheckRestart(3, Duration.ofSeconds(9), true));
        assertThat(check.onUpdate()).isEqualTo(OnUpdate.IGNORE_WARNINGS);
    }

    @Test
    void defaultsShowOnlyWhenAskedFor() {
        ParsedJob parsed = parse(file("", "", ""));

        assertThat(Json.read(parsed.json(true), JsonNode.class)
                        .at("/TaskGroups/0/Count")
                        .asInt())
                .isEqualTo(1);
        assertThat(Json.read(parsed.json(false), JsonNode.class)
                        .at("/TaskGroups/0/Count")
                        .isNull())
                .isTrue();
    }

    @Test
    void aBrokenRuleIsShownInItsLine() {
        assertThat(problems(() -> read(file("", "  count = -2", "")))).containsExactly("""
                mill.hcl:4:11: error: group "wheel" > count: cannot be negative, but is -2
                  4 |   count = -2
                    |           ^^""");
        assertThat(problems(() -> read(API_JSON.replace("raw_exec", "raw"))))
                .singleElement()
                .asString()
                .startsWith("mill.hcl:2:3: error: TaskGroups[wheel].Tasks[grind].Driver: unknown driver");
    }

    @Test
    void aMistakeThatGroupsInheritIsShownOnceWhereItIsWritten() {
        String text = file("update { canary = -1 }; task \"sweep\" { driver = \"qemu\" }", "", "");

        assertThat(problems(() -> read(text))).singleElement().asString().startsWith("mill.hcl:2:19: ");
    }

    @Test
    void mistakesOfEveryStageComeAtOnce() {
        String text = file("datacentres = []", "resources {}", "kill_timeout = \"soon\"; kill_signal = \"SIGNOPE\"");

        assertThat(problems(() -> parse(text)))
                .satisfiesExactly(
                        first -> assertThat(first).contains(":2:", "did you mean \"datacenters\""),
                        second -> assertThat(second).contains(":4:", "\"resources\" belongs in a task block"),
                        third -> assertThat(third).contains(":8:", "kill_timeout", "\"soon\" is not a duration"),
                        fourth -> assertThat(fourth).contains(":9:", "unknown signal"));
    }

    @Test
    void theConsequencesOfAMistakeAreNotReported() {
        String text = file("", "netwrok { port \"web\" {} }; service { port = \"web\"; check { tpye = \"tcp\" } }", "");

        assertThat(problems(() -> parse(text))).hasSize(2).allMatch(problem -> problem.contains("did you mean"));
    }

    @Test
    void aSmallFileCannotGrowHugeByInheritance() {
        String tasks =
                IntStream.range(0, 100).mapToObj(i -> "task \"t" + i + "\" {}").collect(Collectors.joining(";"));
        ParsedJob parsed = parse(file("vault { role = \"" + "r".repeat(200_000) + "\" }", tasks, ""));

        assertThat(problems(() -> parsed.json(false)))
                .singleElement()
                .asString()
                .contains("at most 16 MB");
        assertThat(problems(() -> parsed.read(HERE))).singleElement().asString().contains("at most 16 MB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            volume "a" { type = "host"; source = "s" } | ''
            vault { role = "r" }                       | ''
            ''                                         | identity { env = true }
            """)
    void aBlockThatNomadLetsBeRepeatedCountsOnce(String inGroup, String inTask) {
        assertThat(Jobs.read(Jobs.file("", inGroup + ";" + inGroup, inTask + ";" + inTask)))
                .isEqualTo(Jobs.read(Jobs.file("", inGroup, inTask)));
    }

    @Test
    void aRepeatedDefaultIdentityCountsOnceInApiJsonToo() {
        Job job = Jobs.readJson("""
                {'ID': 'a', 'TaskGroups': [{'Name': 'g', 'Tasks': [{'Name': 't', 'Driver': 'exec', 'Config': {'command': 'x'},
                  'Identity': {'Env': true}, 'Identities': [{'Env': true}]}]}]}""").job();

        assertThat(Jobs.task(job).identities()).isEmpty();
        assertThat(Jobs.task(job).identity().env()).isTrue();
    }

    @Test
    void ofRepeatsThatDifferTheLastCountsWithAWarning() {
        String volume = "volume \"a\" { type = \"host\"; source = %s };";
        ReadJob read = Jobs.read("locals { to = \"x\" }\nlocals { to = \"last\" }\n"
                + Jobs.file("", volume.formatted("\"first\"") + volume.formatted("local.to"), ""));

        assertThat(Jobs.group(read.job()).volumes().get("a").source()).isEqualTo("last");
        assertThat(read.warnings())
                .satisfiesExactly(
                        local -> assertThat(local).contains("\"to\" is declared again at line 2"),
                        block -> assertThat(block).contains("this \"volume\" block is ignored"));
    }

    @Test
    void aFileHoldsOneJobAndABlockComesOnce() {
        assertThat(problems(() -> parse("# nothing")))
                .singleElement()
                .asString()
                .contains("no job block");
        assertThat(problems(() -> parse(file("", "", "").repeat(2))))
                .singleElement()
                .asString()
                .contains("one job block");
        assertThat(problems(() -> parse(file("", "", "logs {};logs {}"))))
                .singleElement()
                .asString()
                .contains(":9:", "first is at line 8");
    }
}
