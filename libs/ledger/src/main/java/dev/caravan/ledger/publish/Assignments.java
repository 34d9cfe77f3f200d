package dev.caravan.ledger.publish;

import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.assignment.AssignmentsSnapshot;
import dev.caravan.events.assignment.Revisions;
import dev.caravan.events.chain.ChainLink;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class derives what agents and consul-sync learn of a commit or a state. */
public final class Assignments {
    private Assignments() {}

    public static List<AssignmentUpdate> updates(
            String timeline, Commit commit, String receipt, MessageSplitter splitter) {
        var nodes = new HashMap<NodeId, Node>();
        var allocations = new HashMap<NodeId, List<Allocation>>();
        for (Change<?> change : commit.changes()) {
            if (change.value() instanceof Node node) {
                nodes.put(node.id(), node);
            } else if (change.value() instanceof Allocation it && !change.removed()) {
                allocations.computeIfAbsent(it.nodeId(), _ -> new ArrayList<>()).add(it.withMetrics(null));
            }
        }
        var updates = new ArrayList<AssignmentUpdate>();
        commit.previousRevisions().forEach((node, previous) -> {
            List<List<Allocation>> parts = splitter.split(allocations.getOrDefault(node, List.of()));
            for (int part = 0; part < parts.size(); part++) {
                var link = new ChainLink(timeline, previous, commit.index(), part, parts.size());
                updates.add(
                        new AssignmentUpdate(link, node, part == 0 ? nodes.get(node) : null, parts.get(part), receipt));
            }
        });
        return updates;
    }

    /** @param wanted empty for all nodes */
    public static AssignmentsSnapshot snapshot(State state, Set<NodeId> wanted) {
        List<AssignmentsSnapshot.OfNode> nodes = nodes(state, wanted)
                .map(node -> new AssignmentsSnapshot.OfNode(
                        node,
                        state.revision(node.id()),
                        state.table(Kind.ALLOCATION)
                                .in(new Scope.OfNode(node.id()))
                                .filter(it -> !it.isSettled())
                                .map(it -> it.withMetrics(null))
                                .toList()))
                .toList();
        return new AssignmentsSnapshot(state.cluster(), state.timeline(), nodes);
    }

    public static Revisions revisions(State state, Set<NodeId> wanted) {
        return new Revisions(
                state.timeline(),
                nodes(state, wanted).map(Node::id).collect(Collectors.toMap(id -> id, state::revision)));
    }

    private static Stream<Node> nodes(State state, Set<NodeId> wanted) {
        return wanted.isEmpty() ? state.table(Kind.NODE).all() : wanted.stream().flatMap(id -> state.node(id).stream());
    }
}
