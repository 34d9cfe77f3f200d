package dev.caravan.consul.sync.edge;

import dev.caravan.consul.Fixtures;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Plays job-api's part towards sync loops: it hands out assignments and jobs, and commits their reports. */
final class ControlPlane implements SyncLoop.Cluster {
    private final Random random = new Random(1);
    private final Map<SpecHash, Job> jobs = new ConcurrentHashMap<>();
    private final Map<NodeId, Node> nodes = new HashMap<>();
    private final Map<AllocId, Allocation> allocations = new HashMap<>();
    private final Map<AssignmentListener, Set<NodeId>> listeners = new HashMap<>();
    volatile boolean jobsAvailable = true;
    volatile Set<NodeId> reachable = Set.of();

    /** @param followed empty for all nodes */
    synchronized void attach(AssignmentListener listener, Set<NodeId> followed) {
        listeners.put(listener, followed);
        listener.replaced(nodes.keySet().stream()
                .filter(node -> followed.isEmpty() || followed.contains(node))
                .map(this::view)
                .toList());
    }

    synchronized Node put(Node node) {
        nodes.put(node.id(), node);
        publish(node.id(), List.of());
        return node;
    }

    synchronized AllocId run(Job job, Node node, int port, UnaryOperator<Allocation> details) {
        Allocation allocation = details.apply(Fixtures.serving(AllocId.random(random), job, node, port));
        jobs.put(allocation.specHash(), job);
        commit(node.id(), List.of(allocation));
        return allocation.id();
    }

    AllocId run(Job job, Node node, int port) {
        return run(job, node, port, UnaryOperator.identity());
    }

    synchronized void change(AllocId id, UnaryOperator<Allocation> change) {
        Allocation before = get(id);
        commit(before.nodeId(), List.of(change.apply(before).withRegistrationIndex(before.registrationIndex() + 1)));
    }

    void updateInPlace(AllocId id, Job job) {
        jobs.put(Fixtures.hash(job), job);
        change(id, allocation -> allocation.withSpecHash(Fixtures.hash(job)));
    }

    void stop(AllocId id) {
        change(id, allocation -> allocation.withDesiredStatus(DesiredStatus.STOP));
    }

    synchronized Allocation get(AllocId id) {
        return allocations.get(id);
    }

    synchronized boolean isAllConfirmed() {
        return allocations.values().stream().allMatch(each -> each.isSettled() || each.isRegistrationConfirmed());
    }

    @Override
    public Job job(SpecHash hash) throws IOException {
        if (!jobsAvailable) {
            throw new IOException("job-api is away");
        }
        return jobs.get(hash);
    }

    @Override
    public boolean areNamesGuarded() {
        return false;
    }

    @Override
    public NameRequest.Answer names(NameRequest wanted) throws IOException {
        throw new IOException("names are not guarded, so nothing is to be asked");
    }

    @Override
    public synchronized void report(StatusReport.FromConsul report) {
        commit(
                report.node(),
                report.allocations().entrySet().stream()
                        .filter(each -> each.getValue().revision()
                                > get(each.getKey()).registrations().revision())
                        .map(each -> get(each.getKey()).withRegistrations(each.getValue()))
                        .toList());
    }

    @Override
    public void sendHeartbeat(Heartbeat.ConsulSync heartbeat) {
        reachable = heartbeat.reachable();
    }

    private void commit(NodeId node, List<Allocation> changed) {
        changed.forEach(each -> allocations.put(each.id(), each));
        publish(node, changed);
    }

    private void publish(NodeId node, List<Allocation> changed) {
        listeners.forEach((listener, followed) -> {
            if (followed.isEmpty() || followed.contains(node)) {
                listener.changed(view(node), changed);
            }
        });
    }

    private NodeView view(NodeId node) {
        return Fixtures.view(
                nodes.get(node),
                allocations.values().stream()
                        .filter(each -> each.nodeId().equals(node) && !each.isSettled())
                        .toList());
    }
}
