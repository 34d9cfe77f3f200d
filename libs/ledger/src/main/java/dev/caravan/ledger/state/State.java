package dev.caravan.ledger.state;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.TooOld;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeMeta;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** A state is the whole cluster at one index. Immutable, so any thread may read it while the next one is made. */
public final class State {
    private final String cluster;
    private final String timeline;
    private final long index;
    private final PMap<Kind<?>, Table<?>> tables;

    private State(String cluster, String timeline, long index, PMap<Kind<?>, Table<?>> tables) {
        this.cluster = cluster;
        this.timeline = timeline;
        this.index = index;
        this.tables = tables;
    }

    public static State empty(String cluster, String timeline, long index) {
        return new State(cluster, timeline, index, HashTreePMap.empty());
    }

    /** Replays the next commit. */
    public State after(Commit commit) {
        if (commit.index() != index + 1) {
            throw new IllegalArgumentException("commit " + commit.index() + " does not follow " + index);
        }
        State next = at(commit.index());
        for (Change<?> change : commit.changes()) {
            next = next.with(change, commit.index());
        }
        return next;
    }

    /** Adds a stored record that last changed at {@code changedAt}. Throws {@link TooOld} for a level too new to read. */
    public <V> State restored(Kind<V> kind, String json, long changedAt) {
        return with(Change.read(kind, Json.read(json, kind.type()), false, Cause.INTERNAL), changedAt);
    }

    State at(long newIndex) {
        return new State(cluster, timeline, newIndex, tables);
    }

    <V> State with(Change<V> change, long at) {
        var table = table(change.kind()).after(change, at);
        return new State(cluster, timeline, index, tables.plus(change.kind(), table));
    }

    public String cluster() {
        return cluster;
    }

    public String timeline() {
        return timeline;
    }

    public long index() {
        return index;
    }

    @SuppressWarnings("unchecked") // Only with() adds tables, each under its own kind.
    public <V> Table<V> table(Kind<V> kind) {
        Table<?> table = tables.get(kind);
        return table == null ? Table.empty() : (Table<V>) table;
    }

    public Optional<Namespace> namespace(String name) {
        return table(Kind.NAMESPACE).get(name);
    }

    public Optional<JobOutline> job(JobKey key) {
        return table(Kind.JOB).get(key.toString()).filter(job -> job.key().equals(key));
    }

    public JobOutline existingJob(JobKey key) {
        return job(key).orElseThrow(() -> Refusal.notFound("job"));
    }

    public Optional<JobOutline> version(JobKey key, long version) {
        return job(key).filter(job -> job.version() == version)
                .or(() -> table(Kind.VERSION).get(Kind.versionKey(key, version)));
    }

    /** Newest first, beginning with the current one. */
    public List<JobOutline> versions(JobKey key) {
        return Stream.concat(table(Kind.VERSION).ofJob(key), job(key).stream())
                .toList()
                .reversed();
    }

    public Optional<Evaluation> evaluation(EvalId id) {
        return table(Kind.EVALUATION).get(id.value());
    }

    public Optional<Allocation> allocation(AllocId id) {
        return table(Kind.ALLOCATION).get(id.value());
    }

    public Optional<Deployment> deployment(DeploymentId id) {
        return table(Kind.DEPLOYMENT).get(id.value());
    }

    public Optional<Node> node(NodeId id) {
        return table(Kind.NODE).get(id.value());
    }

    /** The node's own meta, if no operator ever changed it. */
    public NodeMeta metaOf(Node node) {
        return table(Kind.NODE_META)
                .get(node.id().value())
                .orElseGet(() -> new NodeMeta(node.id(), node.meta(), Map.of(), Set.of()));
    }

    public int formatLevel() {
        return table(Kind.FORMAT).get(FormatLevel.KEY).map(FormatLevel::level).orElse(FormatLevel.FIRST);
    }

    public Optional<Lease> lease() {
        return table(Kind.LEASE).get(Lease.KEY);
    }

    public SchedulerConfig schedulerConfig() {
        return table(Kind.SCHEDULER_CONFIG).get(SchedulerConfig.KEY).orElse(SchedulerConfig.DEFAULT);
    }

    /** The last commit in the node's chain of assignments, or 0 for an unknown node. */
    public long revision(NodeId node) {
        var scope = new Scope.OfNode(node);
        return Math.max(table(Kind.NODE).index(scope), table(Kind.ALLOCATION).index(scope));
    }
}
