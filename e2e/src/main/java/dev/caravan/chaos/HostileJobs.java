package dev.caravan.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.rig.ClusterClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Hostile jobs try, one after another, to stop the cluster. Each must fail alone, and say why. */
final class HostileJobs {
    /** @param reason what {@code why} must say of the job */
    private record Doomed(String id, String group, String reason) {}

    /** A nuisance goes on until it is stopped. */
    private record Nuisance(String id, String group) {}

    private static final Duration TURN = Duration.ofSeconds(10);

    private static final List<String> INVALID = List.of(
            "{\"Job\": {\"ID\": \"odd-meta\", \"Meta\": {\"\\ud800\": \"x\"}, " + jsonGroup("main") + "}}",
            "{\"Job\": {\"ID\": \"odd-group\", " + jsonGroup("\\ud800") + "}}",
            "{\"Job\": {\"ID\": \"..\", " + jsonGroup("main") + "}}");

    private static final List<Doomed> DOOMED = List.of(
            new Doomed("emoji", constraint("meta.team", "🐪".repeat(160)) + tasks(1, "true", ""), "meta.team"),
            new Doomed("templates", tasks(1, "true", repeated(40, """
                    template {
                      destination = "local/%d"
                      data        = "{{ sprig_repeat 8000000 `a` }}"
                    }
                    """)), "16 MiB"));

    private static final List<Nuisance> NUISANCES = List.of(
            new Nuisance(
                    "artifacts",
                    restartForEver()
                            + tasks(
                                    200,
                                    "true",
                                    "artifact { source = \"http://127.0.0.1:1/" + "long".repeat(400) + "\" }")),
            new Nuisance("crashes", restartForEver() + tasks(20, "exit 1", "")),
            new Nuisance(
                    "hoarder",
                    constraint("node.unique.name", "node-" + FaultInjector.SMALL_DISK.number())
                            + tasks(1, "cat /dev/zero >local/hoard; exec sleep 3600", "")
                                    // That node's disk is in memory, and counts as the task's.
                                    .replace("memory = 10", "memory = 512")));

    private final Set<String> findings = new TreeSet<>();
    private int acknowledged;
    private int refused;

    void workUntil(BooleanSupplier done) throws InterruptedException {
        for (int turn = 0; !done.getAsBoolean(); turn++) {
            Doomed doomed = DOOMED.get(turn % DOOMED.size());
            Nuisance nuisance = NUISANCES.get(turn % NUISANCES.size());
            submitInvalid(INVALID.get(turn % INVALID.size()));
            submit(job(doomed.id(), turn, doomed.group()));
            submit(job(nuisance.id(), turn, nuisance.group()));
            Thread.sleep(TURN);
            stop(nuisance.id());
        }
    }

    /** Makes up for the requests that a fault swallowed, so call it until it finds nothing. */
    List<String> broken() throws InterruptedException {
        var all = new ArrayList<>(findings);
        try {
            List<String> live = new ArrayList<>();
            for (JsonNode job : ClusterClient.get(ClusterClient.API + "jobs")) {
                if (!job.path("Stop").asBoolean()) {
                    live.add(job.path("ID").asText());
                }
            }
            for (Doomed doomed : DOOMED) {
                if (!live.contains(doomed.id())) {
                    submit(job(doomed.id(), 0, doomed.group()));
                }
                String why = ClusterClient.send("GET", ClusterClient.API + "job/" + doomed.id() + "/why", "");
                if (!why.contains(doomed.reason())) {
                    all.add(doomed.id() + " does not say why it cannot run: " + why);
                }
            }
            for (Nuisance nuisance : NUISANCES) {
                if (live.contains(nuisance.id())) {
                    stop(nuisance.id());
                }
                ClusterClient.get(ClusterClient.API + "job/" + nuisance.id() + "/allocations")
                        .valueStream()
                        .filter(it -> it.path("ClientStatus").asText().matches("pending|running"))
                        .forEach(
                                it -> all.add(nuisance.id() + " was stopped, but " + it.path("ID") + " has not ended"));
            }
        } catch (IOException e) {
            all.add("a hostile job cannot be read: " + e);
        }
        return all;
    }

    @Override
    public String toString() {
        return acknowledged + " hostile jobs accepted and " + refused + " refused";
    }

    private void submit(String job) throws InterruptedException {
        try {
            ClusterClient.send("PUT", ClusterClient.API + "jobs", job);
            acknowledged++;
        } catch (ClusterClient.ErrorReply reply) {
            requireOutage(reply);
        } catch (IOException unanswered) {
            // A fault may swallow any request.
        }
    }

    private void submitInvalid(String job) throws InterruptedException {
        try {
            ClusterClient.send("PUT", ClusterClient.API + "jobs", job);
            findings.add("an invalid job was accepted: " + job);
        } catch (ClusterClient.ErrorReply reply) {
            if (reply.status() == 400) {
                refused++;
            } else {
                requireOutage(reply);
            }
        } catch (IOException unanswered) {
            // A fault may swallow any request.
        }
    }

    private void requireOutage(ClusterClient.ErrorReply reply) {
        if (reply.status() != 503) {
            findings.add("a hostile job got a wrong answer: " + reply.getMessage());
        }
    }

    private static void stop(String id) throws InterruptedException {
        try {
            ClusterClient.send("DELETE", ClusterClient.API + "job/" + id, "");
        } catch (IOException unanswered) {
            // The next turn replaces the job, and the last check stops it.
        }
    }

    private static String job(String id, int stamp, String group) {
        return """
                job "%s" {
                  meta { stamp = "%d" }
                  update { max_parallel = 0 }
                  group "main" {
                    %s
                    reschedule {
                      attempts  = 0
                      unlimited = false
                    }
                  }
                }
                """.formatted(id, stamp, group);
    }

    /** The group asks for little more disk than its logs need. */
    private static String tasks(int count, String script, String blocks) {
        return "ephemeral_disk { size = " + (count + 10) + " }\n" + repeated(count, """
                task "app-%%d" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sh"
                    args    = ["-c", "%s"]
                  }
                  logs {
                    max_files     = 1
                    max_file_size = 1
                  }
                  resources {
                    cpu    = 10
                    memory = 10
                  }
                  %s
                }
                """.formatted(script, blocks));
    }

    private static String constraint(String attribute, String value) {
        return "constraint {\n attribute = %s\n value = \"%s\"\n}\n".formatted(attribute, value);
    }

    private static String restartForEver() {
        return "restart {\n attempts = 500\n delay = \"1s\"\n mode = \"delay\"\n}\n";
    }

    private static String repeated(int count, String numbered) {
        return IntStream.range(0, count).mapToObj(numbered::formatted).collect(Collectors.joining());
    }

    private static String jsonGroup(String name) {
        return """
                "TaskGroups": [{"Name": "%s",
                  "Tasks": [{"Name": "app", "Driver": "raw_exec", "Config": {"command": "true"}}]}]""".formatted(name);
    }
}
