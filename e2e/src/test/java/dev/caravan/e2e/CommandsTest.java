package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.model.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The {@code caravan} command as a user runs it: a process of its own, through the launcher. */
@ExtendWith(SharedCluster.class)
class CommandsTest {
    @SuppressWarnings("InlineFormatString") // A whole job file reads better apart.
    private static final String JOB = """
            variable "word" { default = "default" }
            variable "script" { default = "echo one; echo $WORD; echo oops >&2; exec sleep 3600" }
            variable "memory" { default = 16 }

            job "%s" {
              datacenters = ["dc1"]
              group "main" {
                update {
                  min_healthy_time  = "1s"
                  healthy_deadline  = "%ds"
                  progress_deadline = "%ds"
                }
                restart {
                  attempts = 0
                  mode     = "fail"
                }
                task "app" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sh"
                    args    = ["-c", var.script]
                  }
                  env { WORD = var.word }
                  resources { memory = var.memory }
                }
              }
            }
            """;

    private record Result(int status, String out, String err) {}

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    @Test
    void aJobIsPlannedRunReadChangedAndStopped(Lab lab) throws Exception {
        String id = write(lab, "daily", 100);
        environment.put("NOMAD_VAR_word", "environment");
        Files.writeString(folder.resolve("values"), "word = \"file\"");

        assertThat(succeeds("plan", "job.hcl")).contains("+ job \"" + id + "\"", "start 1");
        assertThat(succeeds("run", "job.hcl")).contains("1 of 1 placed, 1 healthy", "is healthy.");
        assertThat(caravan("plan", "--exit-code", "job.hcl").status()).isZero();

        String allocation = Json.read(succeeds("status", "--json", id), JsonNode.class)
                .at("/Allocations/0/ID")
                .asText();
        assertThat(succeeds("status")).containsPattern(id + " +default +service +running +1");
        assertThat(succeeds("status", allocation.substring(0, 7))).contains(allocation, "Started");
        assertThat(succeeds("logs", allocation.substring(0, 8))).isEqualTo("one\nenvironment\n");
        assertThat(succeeds("logs", "--stderr", "--json", "-n", "1", "dail")).contains("\"Line\":\"oops\"");

        environment.put("CLICOLOR_FORCE", "1");
        assertThat(succeeds("plan", "-var-file", "values", "job.hcl"))
                .containsPattern("\033\\[33m +~ Env\\[WORD]: \"environment\" => \"file\"")
                .contains("replace 1");
        environment.put("NO_COLOR", "1");
        Result changed = caravan("plan", "--exit-code", "-var", "word=flag", "-var-file", "values", "job.hcl");
        assertThat(changed.status()).isEqualTo(2);
        assertThat(changed.out()).contains("=> \"flag\"").doesNotContain("\033");

        assertThat(caravan("stop", "dail").err()).contains("nothing was stopped");
        assertThat(succeeds("stop", id)).contains("is stopped.");
        assertThat(lab.api()
                        .get("/v1/allocation/" + allocation)
                        .path("ClientStatus")
                        .asText())
                .isEqualTo("complete");
    }

    @Test
    void anOperatorLearnsWhyAJobWaitsAndMendsIt(Lab lab) throws Exception {
        write(lab, "unused", 100);
        TestJob job = lab.job("picky");
        job.json()
                .putArray("Constraints")
                .addObject()
                .put("LTarget", "${meta.tier}")
                .put("Operand", "=")
                .put("RTarget", job.id());
        lab.api().call("PUT", "/v1/jobs", job.request());
        Lab.eventually(() -> assertThat(caravan("why", job.id()).out())
                .contains("0 of 1 running", "placement of group \"main\"", "meta.tier", "on node-1", "To fix: "));

        assertThat(succeeds("node", "node-1", "--meta", "tier=" + job.id())).containsPattern("meta.tier +" + job.id());
        Lab.eventually(() -> assertThat(succeeds("why", job.id())).contains("Nothing stands in its way"));
        assertThat(succeeds("scale", job.id(), "2")).contains("2 healthy");
        String deployment =
                lab.api().get("/v1/job/" + job.id() + "/deployment").path("ID").asText();
        assertThat(succeeds("deployment", "status", deployment.substring(0, 8))).contains("successful");
        assertThat(caravan("deployment", "fail", deployment).err()).contains("terminal deployment");
        assertThat(succeeds("node", "node-1", "--unset", "tier")).doesNotContain("meta.tier");
    }

    @Test
    void aDispatchDeliversItsPayloadOnce(Lab lab) throws Exception {
        write(lab, "unused", 100);
        TestJob job = lab.job("mail");
        job.json()
                .put("Type", "batch")
                .putObject("ParameterizedJob")
                .putArray("MetaRequired")
                .add("to");
        job.json().withArray("/ParameterizedJob/MetaOptional").add("omitted");
        job.group().remove("Update");
        job.task().remove("Services");
        job.task().putObject("DispatchPayload").put("File", "in/number");
        job.task()
                .withObjectProperty("Config")
                .putArray("args")
                .add("-c")
                .add("echo $(cat local/in/number)$NOMAD_META_to'${NOMAD_META_omitted}' >>$NOTES/starts");
        lab.api().call("PUT", "/v1/jobs", job.request());
        Files.writeString(folder.resolve("payload"), "4000000");

        assertThat(caravan("dispatch", job.id(), "payload").err()).contains("\"to\" is missing");
        for (int attempt = 0; attempt < 2; attempt++) {
            succeeds("dispatch", "--meta", "to=42", "--idempotency-token", "once", job.id(), "payload");
        }
        Lab.eventually(() -> assertThat(job.starts()).containsExactly(400000042L));
    }

    @Test
    void followedLogsShowWhatIsWrittenLater(Lab lab) throws Exception {
        String id = write(lab, "talker", 100);
        Path cue = folder.resolve("cue");
        succeeds(
                "run",
                "-var",
                "script=echo a; echo b; until [ -e " + cue + " ]; do sleep 0.1; done; echo c; sleep 3600",
                "job.hcl");

        Process logs = start("logs", "-f", "-n", "1", id).start();
        CompletableFuture.delayedExecutor(Lab.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .execute(logs::destroy);
        try (BufferedReader lines = logs.inputReader()) {
            assertThat(lines.readLine()).isEqualTo("b");
            Files.createFile(cue);
            assertThat(lines.readLine()).isEqualTo("c");
        } finally {
            logs.destroy();
        }
    }

    @Test
    void aFailedRolloutExitsWithOneAndSaysWhy(Lab lab) throws Exception {
        write(lab, "crashes", 4);

        Result run = caravan("run", "-var", "script=exit 37", "job.hcl");

        assertThat(run.status()).as("%s", run).isOne();
        assertThat(run.out()).contains("failed: ", "caravan logs --stderr").containsPattern("Terminated.*37");
    }

    @Test
    void aJobThatFitsNowhereExitsWithTwoAndSaysWhy(Lab lab) throws Exception {
        String id = write(lab, "huge", 100);

        Result run = caravan("run", "-var", "memory=99999999", "job.hcl");

        assertThat(run.status()).as("%s", run).isEqualTo(2);
        assertThat(run.out()).contains("1 allocation cannot be placed", "memory");
        assertThat(succeeds("status", id)).contains("Waiting", "memory");
    }

    @Test
    void mistakesAreExplainedWithoutAStackTrace(Lab lab) throws Exception {
        write(lab, "careless", 100);
        Files.writeString(folder.resolve("bad.hcl"), "job \"a\" {\n  datacentres = []\n}\n");

        assertThat(caravan("run", "-var", "wrod=1", "job.hcl").err()).contains("\"wrod\"", "did you mean \"word\"?");
        assertThat(caravan("run", "--nonsense", "job.hcl").status()).isEqualTo(64);
        environment.put("NOMAD_NAMESPACE", "nowhere");
        assertThat(caravan("run", "job.hcl").err())
                .startsWith("caravan: ")
                .contains("nowhere")
                .hasLineCount(1);

        environment.put("NOMAD_ADDR", "127.0.0.1:1");
        assertThat(caravan("status").err())
                .isEqualTo("caravan: cannot reach http://127.0.0.1:1: nothing listens there.\n");
        Result validate = caravan("validate", "job.hcl", "bad.hcl");
        assertThat(validate.status()).isOne();
        assertThat(validate.out()).contains("job.hcl is valid.");
        assertThat(validate.err())
                .startsWith("bad.hcl:2:3: error:")
                .contains("datacenters")
                .doesNotContain("\tat ");
    }

    /** Writes job.hcl, and returns the job's id. */
    private String write(Lab lab, String name, int deadline) throws IOException {
        String id = lab.job(name).id();
        Files.writeString(folder.resolve("job.hcl"), JOB.formatted(id, deadline, deadline + 1));
        environment.put("NOMAD_ADDR", lab.cluster().url(Part.JOB_API).toString());
        return id;
    }

    private String succeeds(String... arguments) throws Exception {
        Result result = caravan(arguments);
        assertThat(result.status()).as("%s", result).isZero();
        return result.out();
    }

    private Result caravan(String... arguments) throws Exception {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = start(arguments)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.getOutputStream().close();
        if (!process.waitFor(Lab.PATIENCE)) {
            process.destroyForcibly().waitFor();
        }
        return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    private ProcessBuilder start(String... arguments) {
        String launcher = Path.of(System.getProperty("caravan.home"), "caravan")
                .toAbsolutePath()
                .toString();
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of(launcher), Stream.of(arguments)).toList());
        builder.environment().keySet().retainAll(Set.of("PATH", "HOME", "JAVA_HOME"));
        builder.environment().putAll(environment);
        builder.environment().put("CARAVAN_NO_BUILD", "1");
        return builder.directory(folder.toFile());
    }
}
