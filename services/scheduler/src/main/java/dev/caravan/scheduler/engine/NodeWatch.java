package dev.caravan.scheduler.engine;

import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.DisconnectWait;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.fleet.Host;
import dev.caravan.scheduler.liveness.NodeLoss;
import dev.caravan.scheduler.planning.Situation;
import dev.caravan.scheduler.state.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Marks nodes down when they have been silent for too long, and ready when they are heard again. A silent node is only
 * disconnected for as long as an allocation on it waits for its return.
 */
final class NodeWatch {
    private static final int NODES_PER_PLAN = 500;

    private final NodeLoss loss;
    private final Set<NodeId> heardAgain = new LinkedHashSet<>();

    NodeWatch(Duration grace) {
        loss = new NodeLoss(grace);
    }

    void heard(NodeId node, Fleet fleet) {
        if (fleet.isSilent(node)) {
            heardAgain.add(node);
        }
    }

    /** @param checkSilence whether to go through all nodes, which once a second is enough */
    void plan(Cluster cluster, Situation situation, Pipeline pipeline, boolean checkSilence) {
        if (pipeline.isBusyWithNodes() || (heardAgain.isEmpty() && !checkSilence)) {
            return;
        }
        var versions = new HashMap<NodeId, Long>();
        var steps = new ArrayList<Step>();
        for (NodeId id : heardAgain) {
            Host host = situation.fleet().host(id);
            if (host != null && situation.fleet().isSilent(id) && steps.size() < NODES_PER_PLAN) {
                versions.put(id, host.node().schedulingIndex());
                steps.add(new Step.SetNodeStatus(
                        id, NodeStatus.READY, "Node reconnected: its heartbeats are heard again"));
            }
        }
        heardAgain.clear();
        List<Node> overdue = checkSilence
                ? loss.overdue(situation.fleet().hosts(), situation.contact(), situation.now())
                : List.of();
        for (Node node : overdue.subList(0, Math.min(overdue.size(), NODES_PER_PLAN))) {
            versions.put(node.id(), node.schedulingIndex());
            boolean awaited = isAwaited(Objects.requireNonNull(situation.fleet().host(node.id())), cluster);
            steps.add(new Step.SetNodeStatus(
                    node.id(), awaited ? NodeStatus.DISCONNECTED : NodeStatus.DOWN, loss.description()));
        }
        for (Host host : checkSilence ? situation.fleet().hosts() : List.<Host>of()) {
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
            pipeline.send(new PlanBasis(null, 0, versions, Map.of(), Map.of()), steps, situation.now());
        }
    }

    private static boolean isAwaited(Host host, Cluster cluster) {
        return host.tenants().stream()
                .anyMatch(tenant -> DisconnectWait.with(
                                tenant, cluster.job(tenant.jobKey()).job())
                        .isPresent());
    }
}
