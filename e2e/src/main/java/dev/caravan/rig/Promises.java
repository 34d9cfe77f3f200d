package dev.caravan.rig;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The promises are checked by comparing what users were told with the API, Consul and the processes. */
public final class Promises {
    private record Start(String job, String allocation, long process) {}

    private final List<String> findings = new ArrayList<>();
    private final SimulatedUsers users;
    private final Map<String, List<JsonNode>> allocations;
    private final List<Start> starts;

    private Promises(SimulatedUsers users, Path starts) throws IOException, InterruptedException {
        this.users = users;
        this.allocations = ClusterClient.get(ClusterClient.API + "allocations")
                .valueStream()
                .collect(Collectors.groupingBy(it -> it.path("JobID").asText()));
        this.starts = Files.readAllLines(starts).stream()
                .map(line -> line.split(" ", -1))
                .map(words -> new Start(words[0], words[1], Long.parseLong(words[2])))
                .toList();
    }

    /** @param anchors as {@link #anchors} gave them before the first fault */
    public static List<String> broken(SimulatedUsers users, Path starts, Set<String> anchors)
            throws InterruptedException {
        try {
            var promises = new Promises(users, starts);
            promises.nothingAcknowledgedIsLost();
            promises.consulHoldsWhatRuns();
            promises.whatWaitsSaysWhy();
            promises.tasksOutliveTheControlPlane(anchors);
            return promises.findings;
        } catch (IOException e) {
            return List.of("the cluster does not answer: " + e);
        }
    }

    public static Set<String> anchors() throws IOException, InterruptedException {
        return entries("anchor");
    }

    /** An entry that left Consul, however briefly, comes back with another index. */
    public static Set<String> entries(String service) throws IOException, InterruptedException {
        return ClusterClient.get(ClusterClient.CONSUL + "catalog/service/" + service)
                .valueStream()
                .map(entry -> entry.path("ServiceID").asText() + " since " + entry.path("CreateIndex"))
                .collect(Collectors.toSet());
    }

    private void nothingAcknowledgedIsLost() throws IOException, InterruptedException {
        for (String batch : users.batches()) {
            int completed = having(batch, "complete").size();
            require(completed == 1, batch + " completed " + completed + " times: " + statuses(batch));
        }
        for (var server : users.servers().entrySet()) {
            if (server.getValue().acknowledged() > 0) {
                check(server.getKey(), server.getValue());
            }
        }
    }

    private void check(String name, SimulatedUsers.Requests requests) throws IOException, InterruptedException {
        JsonNode job = ClusterClient.get(ClusterClient.API + "job/" + name);
        boolean stopped = job.path("Stop").asBoolean();
        int stamp = job.at("/TaskGroups/0/Tasks/0/Env/STAMP").asInt();
        boolean asRequested = stopped
                ? requests.sent() > requests.acknowledged() || users.wasStop(requests.sent())
                : stamp >= requests.acknowledged();
        require(
                asRequested,
                name + " is not as last acknowledged: " + requests + ", stamp " + stamp + ", stopped " + stopped);
        List<JsonNode> running = having(name, "running");
        require(running.size() == (stopped ? 0 : RigJobs.INSTANCES), name + " has " + statuses(name));
        if (!running.stream().allMatch(it -> it.path("JobVersion").equals(job.path("Version")))) {
            JsonNode deployment = ClusterClient.get(ClusterClient.API + "job/" + name + "/deployment");
            findings.add(name + " runs an old version: "
                    + deployment.path("StatusDescription").asText());
        }
    }

    private void consulHoldsWhatRuns() throws IOException, InterruptedException {
        for (String service : Stream.concat(Stream.of("anchor"), users.servers().keySet().stream())
                .toList()) {
            var answers = new ArrayList<String>();
            for (JsonNode entry : ClusterClient.get(ClusterClient.CONSUL + "catalog/service/" + service)) {
                String url = "http://" + entry.path("ServiceAddress").asText() + ":" + entry.path("ServicePort");
                try {
                    answers.add(ClusterClient.send("GET", url, "").strip());
                } catch (IOException e) {
                    answers.add("no answer at " + url);
                }
            }
            List<String> running = having(service, "running").stream()
                    .map(it -> it.path("ID").asText())
                    .sorted()
                    .toList();
            List<String> alive = starts.stream()
                    .filter(start -> start.job().equals(service) && isAlive(start.process()))
                    .map(Start::allocation)
                    .sorted()
                    .toList();
            require(
                    answers.stream().sorted().toList().equals(running),
                    service + " runs " + running + ", but Consul leads to " + answers);
            require(alive.equals(running), service + " runs " + running + ", but has the processes of " + alive);
        }
    }

    private void whatWaitsSaysWhy() throws IOException, InterruptedException {
        String why = ClusterClient.send("GET", ClusterClient.API + "job/hopeless/why", "");
        require(why.contains("meta.planet"), "the job that cannot be placed does not say why: " + why);
    }

    private void tasksOutliveTheControlPlane(Set<String> anchors) throws IOException, InterruptedException {
        Set<String> now = anchors();
        require(now.equals(anchors), "the anchors' entries were " + anchors + ", and are " + now);
        long anchorStarts =
                starts.stream().filter(start -> start.job().equals("anchor")).count();
        require(anchorStarts == anchors.size(), "the anchors were started " + anchorStarts + " times");
        starts.stream()
                .collect(Collectors.groupingBy(Start::allocation))
                .values()
                .forEach(same -> require(same.size() == 1, "an allocation was started again: " + same));
    }

    /** Process ids come round again in a long run, but only a server has this command. */
    private static boolean isAlive(long process) {
        return ProcessHandle.of(process)
                .flatMap(it -> it.info().commandLine())
                .filter(it -> it.contains("httpd"))
                .isPresent();
    }

    private List<JsonNode> having(String job, String status) {
        return allocations.getOrDefault(job, List.of()).stream()
                .filter(it -> it.path("ClientStatus").asText().equals(status))
                .toList();
    }

    private Map<String, Long> statuses(String job) {
        return allocations.getOrDefault(job, List.of()).stream()
                .collect(Collectors.groupingBy(
                        it -> it.path("DesiredStatus").asText() + "/"
                                + it.path("ClientStatus").asText(),
                        Collectors.counting()));
    }

    private void require(boolean kept, String finding) {
        if (!kept) {
            findings.add(finding);
        }
    }
}
