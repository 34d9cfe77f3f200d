package dev.caravan.jobspec;

import dev.caravan.jobspec.schema.Fingerprint;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.NetworkBuilder;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.json.Digest;
import dev.caravan.model.mesh.MeshNeeds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The replacement hash tells a destructive update from one that can be made in place. */
public final class ReplacementHash {
    private ReplacementHash() {}

    /**
     * A digest of the members marked {@link Replaces}. An allocation of the group must be replaced exactly when it
     * changes. It ignores the order of tasks and ports, and the level at which a task's meta is written.
     */
    public static String hash(Job job, TaskGroup group) {
        List<Task> tasks = group.tasks().stream()
                .sorted(Comparator.comparing(Task::name))
                .map(task -> task.withMeta(meta(job, group, task)))
                .toList();
        List<Network> networks =
                group.networks().stream().map(ReplacementHash::withSortedPorts).toList();
        String own = Fingerprint.ofReplacing(group.withTasks(tasks).withNetworks(networks));
        return MeshNeeds.of(group)
                .map(needs -> Digest.ofValue(List.of(own, needs.envoyOnly(), proxies(group))))
                .orElse(own);
    }

    /** Tasks learn their upstreams, and proxies their bootstrap, only as they start. Tags and meta can change in place. */
    private static List<String> proxies(TaskGroup group) {
        var proxies = new ArrayList<String>();
        for (Service service : group.services()) {
            Connect connect = service.connect();
            if (connect != null) {
                SidecarService written = connect.sidecarService();
                SidecarService sidecar = written == null
                        ? null
                        : new SidecarService(List.of(), written.port(), written.proxy(), false, Map.of());
                var started = new Connect(connect.connectNative(), connect.gateway(), sidecar, null);
                proxies.add(service.name() + " " + service.portLabel() + " " + Fingerprint.ofAll(started));
            }
        }
        return proxies.stream().sorted().toList();
    }

    private static Map<String, String> meta(Job job, TaskGroup group, Task task) {
        var meta = new HashMap<>(job.meta());
        meta.putAll(group.meta());
        meta.putAll(task.meta());
        return meta;
    }

    private static Network withSortedPorts(Network network) {
        return NetworkBuilder.builder(network)
                .mode(network.mode().equals("host") ? "" : network.mode())
                .reservedPorts(sorted(network.reservedPorts()))
                .dynamicPorts(sorted(network.dynamicPorts()))
                .build();
    }

    private static List<Port> sorted(List<Port> ports) {
        return ports.stream().sorted(Comparator.comparing(Port::label)).toList();
    }
}
