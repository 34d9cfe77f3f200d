package dev.caravan.ledger.nodes;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.outline.JobStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** These rules create and delete node pools, and move nodes between them. */
public final class NodePoolRules {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");
    private static final int MAX_DESCRIPTION = 256;
    private static final int MAX_META_BYTES = 16 * 1024;

    /** Every cluster has the built-in pools, so they are not stored. */
    private static final List<NodePool> BUILT_IN = List.of(
            new NodePool(NodePool.ALL, "Node pool with all nodes in the cluster.", Map.of(), 1, 1),
            new NodePool(NodePool.DEFAULT, "Default node pool.", Map.of(), 1, 1));

    private NodePoolRules() {}

    public static Stream<NodePool> all(State state) {
        return Stream.concat(BUILT_IN.stream(), state.table(Kind.NODE_POOL).all());
    }

    public static Optional<NodePool> find(State state, String name) {
        return builtIn(name).or(() -> state.table(Kind.NODE_POOL).get(name));
    }

    public static NodePool put(Draft draft, String name, String description, Map<String, String> meta) {
        requireOwn(name);
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid("Name: a node pool's name is 1 to 128 letters, digits, dashes and underscores");
        }
        if (description.length() > MAX_DESCRIPTION) {
            throw Refusal.invalid("Description: longer than " + MAX_DESCRIPTION + " characters");
        }
        if (Json.bytes(meta).length > MAX_META_BYTES) {
            throw Refusal.invalid("Meta: a node pool's meta is limited to " + MAX_META_BYTES + " bytes");
        }
        long created = find(draft.state(), name).map(NodePool::createIndex).orElse(draft.index());
        var pool = new NodePool(name, description, meta, created, draft.index());
        draft.put(Kind.NODE_POOL, pool, Cause.INTERNAL);
        return pool;
    }

    public static NodePool delete(Draft draft, String name) {
        requireOwn(name);
        State state = draft.state();
        NodePool pool = find(state, name).orElseThrow(() -> Refusal.notFound("node pool"));
        requireNone(
                name,
                "nodes",
                state.table(Kind.NODE)
                        .all()
                        .filter(it -> it.nodePool().equals(name))
                        .map(Node::name));
        requireNone(
                name,
                "non-terminal jobs",
                state.table(Kind.JOB)
                        .all()
                        .filter(it -> it.nodePool().equals(name) && it.status() != JobStatus.DEAD)
                        .map(it -> it.key().toString()));
        draft.remove(Kind.NODE_POOL, pool, Cause.INTERNAL);
        return pool;
    }

    /** The first node in a pool creates it. */
    public static void admit(Draft draft, String name) {
        requireFitForNodes(name);
        if (find(draft.state(), name).isEmpty()) {
            put(draft, name, "", Map.of());
        }
    }

    /** The node must be rid of the work that its old pool brought, or that would run beside the new pool's. */
    public static Node move(Draft draft, NodeId id, String pool) {
        Node node = NodeRules.existing(draft, id);
        if (node.nodePool().equals(pool)) {
            return node;
        }
        admit(draft, pool);
        Node moved = node.withNodePool(pool);
        State state = draft.state();
        List<String> inTheWay = state.table(Kind.ALLOCATION)
                .in(new Scope.OfNode(id))
                .filter(it -> !it.clientStatus().isTerminal())
                .filter(it -> state.version(it.jobKey(), it.jobVersion())
                        .filter(job -> NodePool.includes(job.nodePool(), moved))
                        .isEmpty())
                .map(it -> it.jobKey().toString())
                .distinct()
                .limit(5)
                .toList();
        if (!inTheWay.isEmpty()) {
            throw Refusal.invalid("node %s runs jobs of its present pool: %s. Drain it first"
                    .formatted(node.name(), String.join(", ", inTheWay)));
        }
        String event = "Node moved from the pool \"%s\" to \"%s\"".formatted(node.nodePool(), pool);
        return NodeRules.write(draft, NodeRules.withEvent(draft, moved, event), Cause.NODE_EVENT);
    }

    public static void requireFitForNodes(String name) {
        if (name.equals(NodePool.ALL) || !NAME.matcher(name).matches()) {
            throw Refusal.invalid("NodePool: \"" + name
                    + "\" cannot be a node's pool; use letters, digits, dashes and underscores, and not \"all\"");
        }
    }

    private static Optional<NodePool> builtIn(String name) {
        return BUILT_IN.stream().filter(pool -> pool.name().equals(name)).findFirst();
    }

    private static void requireOwn(String name) {
        if (builtIn(name).isPresent()) {
            throw Refusal.invalid("the built-in node pool \"" + name + "\" cannot be changed or deleted");
        }
    }

    private static void requireNone(String pool, String what, Stream<String> names) {
        List<String> some = names.limit(5).toList();
        if (!some.isEmpty()) {
            throw Refusal.invalid("node pool \"" + pool + "\" has " + what + ": " + String.join(", ", some));
        }
    }
}
