package dev.caravan.api.features.ui;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A node row shows how much of a node is set aside, and for whom.
 *
 * @param status as the API has it, but that a ready node which takes no work is {@code draining} or {@code ineligible}
 * @param allocationCount all that hold resources, in any namespace
 * @param allocations the first few of those that the reader may see
 */
public record NodeRow(
        NodeId id,
        String name,
        String datacenter,
        String nodePool,
        IpAddress address,
        String status,
        Share cpu,
        Share memory,
        int allocationCount,
        List<Tenant> allocations) {

    private static final int MAX_TENANTS = 60;

    /** In MHz or MB. What the node reserves for itself is not in {@code total}. */
    public record Share(long used, long total) {
        int percent() {
            return Math.clamp(100 * used / Math.max(1, total), 0, 100);
        }

        Share plus(Share other) {
            return new Share(used + other.used, total + other.total);
        }
    }

    public record Tenant(AllocId id, String namespace, String jobId) {}

    /** @param percent of its CPU or its memory, whichever is fuller */
    public record Dot(NodeId id, String name, String status, int percent) {}

    /** A page of nodes, with the sums of those that are up, and a dot for every node of the cluster. */
    public record Overview(Share cpu, Share memory, List<Dot> dots, Listing<NodeRow> nodes) {}

    private static final Listing.Criteria<Node> CRITERIA = new Listing.Criteria<>(
            it -> Stream.of(
                    it.id().value(),
                    it.name(),
                    it.datacenter(),
                    it.nodePool(),
                    it.nodeClass(),
                    it.address().toString()),
            NodeRow::status,
            // By length first, so that node-2 comes before node-10.
            Comparator.comparing(Node::datacenter)
                    .thenComparingInt(it -> it.name().length())
                    .thenComparing(Node::name));

    public static Overview overview(State state, Selection selection, Listing.Request request) {
        List<Node> nodes = selection.node().isEmpty()
                ? state.table(Kind.NODE).all().toList()
                : state.table(Kind.NODE).get(selection.node()).stream().toList();
        var cpu = new Share(0, 0);
        var memory = new Share(0, 0);
        var dots = new ArrayList<Dot>();
        for (Node node : nodes.stream().sorted(CRITERIA.order()).toList()) {
            NodeRow row = of(state, node, _ -> false);
            dots.add(new Dot(row.id, row.name, row.status, Math.max(row.cpu.percent(), row.memory.percent())));
            if (node.status() == NodeStatus.READY) {
                cpu = cpu.plus(row.cpu);
                memory = memory.plus(row.memory);
            }
        }
        return new Overview(
                cpu,
                memory,
                dots,
                CRITERIA.list(nodes.stream(), request).map(it -> of(state, it, selection.namespaces())));
    }

    private static NodeRow of(State state, Node node, Predicate<String> namespaces) {
        List<Allocation> held = state.table(Kind.ALLOCATION)
                .in(new Scope.OfNode(node.id()))
                .filter(it -> !it.clientStatus().isTerminal())
                .toList();
        return new NodeRow(
                node.id(),
                node.name(),
                node.datacenter(),
                node.nodePool(),
                node.address(),
                status(node),
                new Share(
                        held.stream().mapToLong(NodeRow::cpuOf).sum(),
                        node.nodeResources().cpu().shares()
                                - node.reservedResources().cpu().shares()),
                new Share(
                        held.stream().mapToLong(NodeRow::memoryOf).sum(),
                        node.nodeResources().memory().memoryMb()
                                - node.reservedResources().memory().memoryMb()),
                held.size(),
                held.stream()
                        .filter(it -> namespaces.test(it.namespace()))
                        .sorted(Comparator.comparing(Allocation::name))
                        .limit(MAX_TENANTS)
                        .map(it -> new Tenant(it.id(), it.namespace(), it.jobId()))
                        .toList());
    }

    static String status(Node node) {
        if (node.status() == NodeStatus.READY && node.drainStrategy() != null) {
            return "draining";
        }
        return node.status() == NodeStatus.READY && node.schedulingEligibility() == Eligibility.INELIGIBLE
                ? "ineligible"
                : Listing.word(node.status());
    }

    private static long cpuOf(Allocation allocation) {
        return allocation.allocatedResources().tasks().values().stream()
                .mapToLong(it -> it.cpu().shares())
                .sum();
    }

    private static long memoryOf(Allocation allocation) {
        return allocation.allocatedResources().tasks().values().stream()
                .mapToLong(it -> it.memory().memoryMb())
                .sum();
    }
}
