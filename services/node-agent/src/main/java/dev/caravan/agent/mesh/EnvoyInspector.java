package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.mesh.envoy.ClusterDrift;
import dev.caravan.agent.mesh.envoy.EnvoyCluster;
import dev.caravan.agent.mesh.envoy.EnvoyStats;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The Envoy inspector asks the admin interface, and compares Envoy's endpoints with Consul's catalog. What is wrong counts
 * once it has lasted for the configuration deadline, since an update takes a moment to arrive.
 */
final class EnvoyInspector implements ProxyInspector {
    private final MeshServices mesh;
    private final EnvoyAdmin admin;
    private final String datacenter;
    private final boolean terminates;
    private final Duration deadline;
    private Optional<EnvoyStats> stats = Optional.empty();
    private Map<String, ClusterDrift> drifts = Map.of();
    private Map<Staleness, Instant> firstSeen = Map.of();
    private Instant nextLook = Instant.MIN;
    private Optional<Staleness> verdict = Optional.empty();

    /** @param terminates whether it is a terminating gateway, which sends to services outside the mesh */
    EnvoyInspector(MeshServices mesh, TaskContext task, boolean terminates) {
        this.mesh = mesh;
        this.terminates = terminates;
        admin = new EnvoyAdmin(mesh, task);
        datacenter = task.node().attributes().getOrDefault("consul.datacenter", "");
        deadline = mesh.settings.configurationDeadline();
    }

    /** A failed look leaves the last answer standing. */
    @Override
    public boolean hasAllListeners() throws InterruptedException {
        var _ = readStats();
        return stats.filter(EnvoyStats::hasAllListeners).isPresent();
    }

    @Override
    public Optional<Staleness> staleness() throws InterruptedException {
        Instant now = Instant.now();
        if (!now.isBefore(nextLook)) {
            nextLook = now.plus(deadline.dividedBy(2));
            List<Staleness> found = look();
            var seen = new LinkedHashMap<Staleness, Instant>();
            found.forEach(each -> seen.put(each, firstSeen.getOrDefault(each, now)));
            firstSeen = seen;
            verdict = seen.entrySet().stream()
                    .filter(it -> !it.getValue().plus(deadline).isAfter(now))
                    .map(Map.Entry::getKey)
                    .findFirst();
        }
        return verdict;
    }

    /** Nothing is held against a proxy while Consul is away, nor against a program that is not Envoy. */
    private List<Staleness> look() throws InterruptedException {
        if (!mesh.consul().answers()) {
            return List.of();
        }
        if (!readStats()) {
            return stats.isEmpty() ? List.of() : List.of(new Staleness("its admin interface no longer answers", true));
        }
        if (stats.orElseThrow().isDisconnected()) {
            return List.of(new Staleness("it is not connected to Consul", false));
        }
        try {
            return compare(admin.read(EnvoyCluster.PATH, lines -> EnvoyCluster.parse(lines, datacenter)));
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    private List<Staleness> compare(List<EnvoyCluster> clusters) throws InterruptedException {
        var next = new HashMap<String, ClusterDrift>();
        var found = new ArrayList<Staleness>();
        for (EnvoyCluster cluster : clusters) {
            ClusterDrift drift = drifts.getOrDefault(cluster.name(), ClusterDrift.NONE);
            Optional<Set<String>> catalog = mesh.catalog.of(cluster.service(), !terminates);
            if (catalog.isPresent()) {
                drift = drift.next(cluster, catalog.get());
                drift.differences().forEach(words -> found.add(new Staleness(words, true)));
            }
            next.put(cluster.name(), drift);
        }
        drifts = next;
        return found;
    }

    private boolean readStats() throws InterruptedException {
        try {
            stats = Optional.of(admin.read(EnvoyStats.PATH, EnvoyStats::parse));
            return true;
        } catch (IOException noAnswer) {
            return false;
        }
    }
}
