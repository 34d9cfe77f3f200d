package dev.caravan.upgrade;

import static dev.caravan.upgrade.UpgradeChecks.eventually;
import static dev.caravan.upgrade.UpgradeChecks.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import dev.caravan.rig.ClusterClient;
import dev.caravan.rig.Promises;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Witnesses are long-running tasks, one for each driver on each node, that write down all that happens to them. They use
 * templates, Vault and the mesh, in which each calls those of the next driver.
 */
final class Witnesses {
    private static final List<String> DRIVERS = List.of("raw_exec", "exec", "docker");

    private final List<Path> agentFolders;

    /** Each witness's diary must hold exactly these lines. */
    private final List<String> expected = new ArrayList<>(List.of("start"));

    /** For each witness, this many of its calls through the mesh have been judged or excused. */
    private final Map<Path, Integer> judgedCalls = new HashMap<>();

    private Set<String> entries = Set.of();
    private Set<Long> proxies = Set.of();

    Witnesses(List<Path> agentFolders) {
        this.agentFolders = agentFolders;
    }

    static Map<String, String> jobFiles() throws IOException {
        try (InputStream file = Objects.requireNonNull(Witnesses.class.getResourceAsStream("witness.nomad.hcl"))) {
            String text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
            var files = new TreeMap<String, String>();
            for (int i = 0; i < DRIVERS.size(); i++) {
                String driver = DRIVERS.get(i);
                files.put(
                        name(driver),
                        text.replace("@NAME@", name(driver))
                                .replace("@PEER@", name(DRIVERS.get((i + 1) % DRIVERS.size())))
                                .replace("@DRIVER@", driver)
                                .replace("@IMAGE@", driver.equals("docker") ? "image = \"lab/busybox:1\"" : ""));
            }
            return files;
        }
    }

    void start() throws IOException, InterruptedException {
        setKey("first");
        setVariable("first");
        for (String file : jobFiles().values()) {
            ClusterClient.send("PUT", ClusterClient.API + "jobs", file);
        }
        int count = DRIVERS.size() * agentFolders.size();
        eventually(() -> {
            entries = entries();
            proxies = proxies();
            require(
                    folders().size() == count && entries.size() == 2 * count && proxies.size() == count,
                    "the witnesses did not all start: "
                            + ClusterClient.get(ClusterClient.API + "allocations?prefix=")
                                    .findValuesAsText("DisplayMessage"));
            for (String driver : DRIVERS) {
                JsonNode passing =
                        ClusterClient.get(ClusterClient.CONSUL + "health/connect/" + name(driver) + "?passing");
                require(passing.size() == agentFolders.size(), "the proxies of " + name(driver) + " are not healthy");
            }
        });
        awaitMesh();
    }

    void requireUndisturbed() throws IOException, InterruptedException {
        List<Path> folders = folders();
        require(
                folders.size() == judgedCalls.size(),
                "the witnesses were " + judgedCalls.keySet() + ", and are " + folders);
        for (Path folder : folders) {
            requireDiary(folder);
            require(
                    lines(folder, "secrets").size() == 1,
                    "the witness in " + folder + " was given another token, lease or identity");
        }
        Set<String> entriesNow = entries();
        require(entriesNow.equals(entries), "Consul's entries were " + entries + ", and are " + entriesNow);
        require(proxies().equals(proxies), "the proxies' processes were " + proxies + ", and are " + proxies());
    }

    /** Every witness must make a further call, and none may have failed since the last judgement. */
    void requireMeshUnbroken() throws IOException, InterruptedException {
        for (Path folder : folders()) {
            int before = lines(folder, "calls").size();
            eventually(() -> require(
                    lines(folder, "calls").size() > before, "the witness in " + folder + " has stopped calling"));
            List<String> calls = lines(folder, "calls");
            List<String> failed = calls.subList(judgedCalls.getOrDefault(folder, 0), calls.size()).stream()
                    .filter(call -> !call.equals("ok"))
                    .toList();
            require(failed.isEmpty(), "calls through the mesh failed in " + folder + ": " + failed);
            judgedCalls.put(folder, calls.size());
        }
    }

    /** Excuses the calls so far, once ten in a row succeed: the built-in proxy takes no connection while its agent is down. */
    void awaitMesh() throws IOException, InterruptedException {
        var before = new HashMap<Path, Integer>();
        for (Path folder : folders()) {
            before.put(folder, lines(folder, "calls").size());
        }
        for (Path folder : before.keySet()) {
            eventually(() -> {
                List<String> calls = lines(folder, "calls");
                List<String> last =
                        calls.subList(Math.max(before.getOrDefault(folder, 0), calls.size() - 10), calls.size());
                require(
                        Collections.frequency(last, "ok") == 10,
                        "the mesh carries nothing for " + folder + ": " + last);
                judgedCalls.put(folder, calls.size());
            });
        }
    }

    void requireRenewals(Instant since) throws IOException, InterruptedException {
        for (Path folder : folders()) {
            String[] secrets = lines(folder, "secrets").getFirst().split(" ", -1);
            eventually(() -> LeasingVault.requireRenewed(secrets[0], secrets[1], since));
        }
    }

    /** Changes what two templates read, one after the other, and waits for the signal that each change is due. */
    void changeTemplates(String value) throws IOException, InterruptedException {
        setKey(value);
        awaitLine("HUP " + value);
        setVariable(value);
        awaitLine("USR1 " + value);
    }

    private void awaitLine(String line) throws IOException, InterruptedException {
        expected.add(line);
        for (Path folder : folders()) {
            eventually(() -> requireDiary(folder));
        }
    }

    private void requireDiary(Path folder) throws IOException {
        List<String> diary = lines(folder, "diary");
        require(diary.equals(expected), "the witness in " + folder + " saw " + diary + " instead of " + expected);
    }

    /** Finds the folder of every witness that has ever started, whatever the API says. */
    private List<Path> folders() throws IOException {
        var found = new ArrayList<Path>();
        for (Path agent : agentFolders) {
            try (Stream<Path> allocations = Files.list(agent.resolve("alloc"))) {
                allocations
                        .map(it -> it.resolve("alloc/data"))
                        .filter(it -> Files.exists(it.resolve("diary")))
                        .forEach(found::add);
            }
        }
        return found;
    }

    private static List<String> lines(Path folder, String file) throws IOException {
        return Files.exists(folder.resolve(file)) ? Files.readAllLines(folder.resolve(file)) : List.of();
    }

    private static Set<String> entries() throws IOException, InterruptedException {
        var all = new TreeSet<String>();
        for (String driver : DRIVERS) {
            all.addAll(Promises.entries(name(driver)));
            all.addAll(Promises.entries(name(driver) + "-sidecar-proxy"));
        }
        return all;
    }

    private static Set<Long> proxies() {
        return ProcessHandle.allProcesses()
                .filter(it -> it.info().commandLine().orElse("").matches("\\S*consul connect proxy .*"))
                .map(ProcessHandle::pid)
                .collect(Collectors.toSet());
    }

    private static void setKey(String value) throws IOException, InterruptedException {
        ClusterClient.send("PUT", ClusterClient.CONSUL + "kv/witness", value);
    }

    private static void setVariable(String value) throws IOException, InterruptedException {
        ClusterClient.send(
                "PUT", ClusterClient.API + "var/nomad/jobs", Json.text(Map.of("Items", Map.of("value", value))));
    }

    private static String name(String driver) {
        return "witness-" + driver.replace('_', '-');
    }
}
