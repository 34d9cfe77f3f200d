package dev.caravan.api.features.metrics;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * This record counts what the live state holds.
 *
 * @param unconfirmed allocations for which Consul is not yet known to hold what it should
 * @param refused services that Consul would not register or remove
 */
public record ClusterCounts(
        long index,
        long jobs,
        Map<NodeStatus, Long> nodes,
        Map<ClientStatus, Long> allocations,
        Map<EvalStatus, Long> evaluations,
        Map<DeploymentPhase, Long> deployments,
        long unconfirmed,
        long refused) {

    public static ClusterCounts of(State state) {
        List<Allocation> unsettled =
                state.table(Kind.ALLOCATION).all().filter(it -> !it.isSettled()).toList();
        return new ClusterCounts(
                state.index(),
                state.table(Kind.JOB).all().count(),
                count(state, Kind.NODE, Node::status),
                count(state, Kind.ALLOCATION, Allocation::clientStatus),
                count(state, Kind.EVALUATION, Evaluation::status),
                count(state, Kind.DEPLOYMENT, Deployment::status),
                unsettled.stream().filter(it -> !it.isRegistrationConfirmed()).count(),
                unsettled.stream()
                        .mapToLong(it -> it.registrations().refusals().size())
                        .sum());
    }

    private static <V, S> Map<S, Long> count(State state, Kind<V> kind, Function<V, S> status) {
        return state.table(kind).all().collect(Collectors.groupingBy(status, Collectors.counting()));
    }
}
