package dev.caravan.api.features.ui;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A selection is the part of the cluster that a list is about. An empty text selects everything. */
public record Selection(
        Predicate<String> namespaces, Optional<JobKey> job, String node, String deployment, String allocation) {
    public static Selection of(Predicate<String> namespaces) {
        return new Selection(namespaces, Optional.empty(), "", "", "");
    }

    /** For a kind that is kept by job. The caller checks the namespace. */
    <V> Stream<V> ofJob(State state, Kind<V> kind) {
        return job.map(state.table(kind)::ofJob).orElseGet(state.table(kind)::all);
    }

    Stream<Allocation> allocations(State state) {
        Stream<Allocation> candidates = !allocation.isEmpty()
                ? state.table(Kind.ALLOCATION).get(allocation).stream()
                : !node.isEmpty()
                        ? state.table(Kind.ALLOCATION).in(new Scope.OfNode(new NodeId(node)))
                        : ofJob(state, Kind.ALLOCATION);
        return candidates.filter(this::holds);
    }

    private boolean holds(Allocation it) {
        return namespaces.test(it.namespace())
                && job.map(it.jobKey()::equals).orElse(true)
                && (node.isEmpty() || node.equals(it.nodeId().value()))
                && (deployment.isEmpty() || new DeploymentId(deployment).equals(it.deploymentId()));
    }
}
