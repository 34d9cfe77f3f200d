package dev.caravan.scheduler.fleet;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fleet is every node and its load, and how the operator wants them filled. */
public final class Fleet {
    private final Map<NodeId, FleetHost> hosts = new LinkedHashMap<>();
    private final FreeCapacityIndex capacity = new FreeCapacityIndex();
    private final Set<FleetHost> improved = new LinkedHashSet<>();
    private final Map<JobKey, Set<FleetHost>> claims = new HashMap<>();
    private SchedulerConfig config = SchedulerConfig.DEFAULT;
    private int positions;
    private long revision;

    public void put(Node node) {
        FleetHost host = hosts.get(node.id());
        boolean changed = host == null || host.node().schedulingIndex() != node.schedulingIndex();
        if (host == null) {
            host = new FleetHost(positions++, node);
            hosts.put(node.id(), host);
        }
        host.describe(node);
        if (changed) {
            revision++;
            changed(host, true);
        }
    }

    public void configure(SchedulerConfig wanted) {
        config = wanted;
        revision++;
        improved.addAll(hosts.values());
    }

    public SchedulerConfig config() {
        return config;
    }

    /**
     * Keeps jobs of lower priority off these nodes, in place of those that the job claimed before. Otherwise a victim's
     * replacement would take the room of the first victim to exit. A new scheduler works the claims out again.
     */
    public void claim(JobKey job, int priority, Set<FleetHost> wanted) {
        Set<FleetHost> before = wanted.isEmpty() ? claims.remove(job) : claims.put(job, wanted);
        wanted.forEach(host -> host.claim(job, priority));
        for (FleetHost host : Objects.requireNonNullElse(before, Set.<FleetHost>of())) {
            if (!wanted.contains(host)) {
                host.release(job);
                offerAgain(List.of(host));
            }
        }
    }

    public void remove(NodeId id) {
        FleetHost host = hosts.remove(id);
        if (host != null) {
            revision++;
            improved.remove(host);
            capacity.set(host.position(), 0, 0);
        }
    }

    /** Counts an allocation against its node as it now stands. Counting the same one again changes nothing. */
    public void charge(Allocation allocation) {
        FleetHost host = hosts.get(allocation.nodeId());
        if (host != null) {
            changed(host, host.charge(allocation));
        }
    }

    /** Forgets an allocation that was deleted, or whose plan was refused. */
    public void discharge(Allocation allocation) {
        FleetHost host = hosts.get(allocation.nodeId());
        if (host != null) {
            changed(host, host.discharge(allocation.id()));
        }
    }

    /** Counts a forgotten allocation against the node that has reported it, until it has ended. */
    public void count(ForgottenAllocation forgotten, boolean ended) {
        FleetHost host = hosts.get(forgotten.nodeId());
        if (host == null) {
            return;
        }
        if (ended) {
            host.dischargeForgotten(forgotten.id());
        } else {
            host.chargeForgotten(forgotten);
        }
        changed(host, ended);
    }

    private void changed(FleetHost host, boolean forTheBetter) {
        capacity.set(host.position(), host.freeCpu(), host.freeMemoryMb());
        if (forTheBetter) {
            improved.add(host);
        }
    }

    /** Returns the nodes that have changed or gained room since the last call. */
    public List<FleetHost> takeImproved() {
        List<FleetHost> taken = improved.isEmpty() ? List.of() : List.copyOf(improved);
        improved.clear();
        return taken;
    }

    public void offerAgain(List<FleetHost> taken) {
        taken.stream().filter(host -> hosts.containsKey(host.node().id())).forEach(improved::add);
    }

    public @Nullable FleetHost host(NodeId id) {
        return hosts.get(id);
    }

    /** Returns the hosts in order of position. */
    public Collection<FleetHost> hosts() {
        return Collections.unmodifiableCollection(hosts.values());
    }

    /** Returns whether the node has been found silent, or has been deleted. */
    public boolean isSilent(NodeId id) {
        FleetHost host = hosts.get(id);
        return host == null || host.node().status().isSilent();
    }

    /** Returns the first position at or after {@code from} with this much free, or {@link Integer#MAX_VALUE}. */
    public int nextWithRoom(int from, long cpu, long memoryMb) {
        return capacity.next(from, cpu, memoryMb);
    }

    /** The counter moves when a node joins, changes or leaves, and not with its load. */
    public long revision() {
        return revision;
    }
}
