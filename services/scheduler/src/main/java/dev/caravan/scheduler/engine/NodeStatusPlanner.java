package dev.caravan.scheduler.engine;

import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.DisconnectWait;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.liveness.NodeLossDetector;
import dev.caravan.scheduler.planning.PlannerInputs;
import dev.caravan.scheduler.state.ClusterState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * This planner marks nodes down when they have been silent for too long, and ready when they are heard again. A silent
 * node is only disconnected for as long as an allocation on it waits for its return.
 */
final class NodeStatusPlanner {
    private static final int NODES_PER_PLAN = 500;

    private final NodeLossDetector loss;
    private final Set<NodeId> heardAgain = new LinkedHashSet<>();

    NodeStatusPlanner(Duration grace) {
        loss = new NodeLossDetector(grace);
    }

    void heard(NodeId node, Fleet fleet) {
        if (fleet.isSilent(node)) {
            heardAgain.add(node);
        }
    }

    /** @param checkSilence whether to go through all nodes, which once a second is enough */
    void plan(ClusterState cluster, PlannerInputs inputs, PendingPlans pending, boolean checkSilence) {
        if (pending.isBusyWithNodes() || (heardAgain.isEmpty() && !checkSilence)) {
            return;
        }
        var versions = new HashMap<NodeId, Long>();
        var steps = new ArrayList<Step>();
        for (NodeId id : heardAgain) {
            FleetHost host = inputs.fleet().host(id);
            if (host != null && inputs.fleet().isSilent(id) && steps.size() < NODES_PER_PLAN) {
                versions.put(id, host.node().schedulingIndex());
                steps.add(new Step.SetNodeStatus(
                        id, NodeStatus.READY, "Node reconnected: its heartbeats are heard again"));
            }
        }
        heardAgain.clear();
        List<Node> overdue =
                checkSilence ? loss.overdue(inputs.fleet().hosts(), inputs.connectivity(), inputs.now()) : List.of();
        for (Node node : overdue.subList(0, Math.min(overdue.size(), NODES_PER_PLAN))) {
            versions.put(node.id(), node.schedulingIndex());
            boolean awaited = isAwaited(Objects.requireNonNull(inputs.fleet().host(node.id())), cluster);
            steps.add(new Step.SetNodeStatus(
                    node.id(), awaited ? NodeStatus.DISCONNECTED : NodeStatus.DOWN, loss.description()));
        }
        for (FleetHost host : checkSilence ? inputs.fleet().hosts() : List.<FleetHost>of()) {
            Node node = host.node();
            if (node.status() == NodeStatus.DISCONNECTED
                    && !isAwaited(host, cluster)
                    && steps.size() < NODES_PER_PLAN
                    && versions.putIfAbsent(node.id(), node.schedulingIndex()) == null) {
                steps.add(new Step.SetNodeStatus(
                        node.id(), NodeStatus.DOWN, "Node is down: no allocation waits for it any more"));
            }
        }
        if (!steps.isEmpty()) {
            pending.send(new PlanBasis(null, 0, versions, Map.of(), Map.of()), steps, inputs.now());
        }
    }

    private static boolean isAwaited(FleetHost host, ClusterState cluster) {
        return host.allocations().stream()
                .anyMatch(allocation -> DisconnectWait.with(
                                allocation, cluster.job(allocation.jobKey()).job())
                        .isPresent());
    }
}
