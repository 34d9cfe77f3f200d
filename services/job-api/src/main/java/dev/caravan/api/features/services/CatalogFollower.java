package dev.caravan.api.features.services;

import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Provider;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Resolution;
import dev.caravan.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A catalog follower tells what each commit does to the built-in catalog. A commit holds only what an allocation has
 * become, so this remembers what each one that serves was before. It belongs to one reader.
 */
public final class CatalogFollower {
    /** @param ended it has left the catalog, and {@code instance} is its last state */
    public record Update(Instance instance, boolean ended) {}

    /** What one commit did, short of the specifications that it takes to say so. */
    public static final class Step {
        private final List<Move> moves;

        private Step(List<Move> moves) {
            this.moves = moves;
        }

        public Stream<SpecHash> specsNeeded() {
            return moves.stream()
                    .flatMap(it -> Stream.concat(Stream.ofNullable(it.before), Stream.ofNullable(it.after)))
                    .map(it -> it.allocation.specHash());
        }

        public Stream<Update> updates(Map<SpecHash, Job> specs) {
            return moves.stream().flatMap(it -> it.updates(specs));
        }
    }

    /** @param presumed which of its services it served is not known, so all of them count */
    private record Serving(Allocation allocation, Node node, boolean presumed) {
        List<Instance> instances(Map<SpecHash, Job> specs) {
            var workload = new Workload(Objects.requireNonNull(specs.get(allocation.specHash())), allocation, node);
            Stream<Resolution> parts = presumed
                    ? Stream.concat(
                            Stream.of(workload.groupServices()),
                            workload.group().tasks().stream().map(task -> workload.taskServices(task.name())))
                    : Stream.of(workload.registrations());
            return parts.flatMap(it -> it.only(Provider.NOMAD).services().stream())
                    .map(it -> Instance.of(it, allocation, node))
                    .toList();
        }
    }

    private record Move(@Nullable Serving before, @Nullable Serving after) {
        Stream<Update> updates(Map<SpecHash, Job> specs) {
            List<Instance> was = before == null ? List.of() : before.instances(specs);
            List<Instance> is = after == null ? List.of() : after.instances(specs);
            boolean presumed = before != null && before.presumed;
            return Stream.concat(
                    was.stream()
                            .filter(old -> is.stream().noneMatch(it -> it.id().equals(old.id())))
                            .map(it -> new Update(it, true)),
                    is.stream()
                            .filter(it -> presumed || was.stream().noneMatch(it::isAlike))
                            .map(it -> new Update(it, false)));
        }
    }

    private final Map<AllocId, Serving> serving = new HashMap<>();
    private final Set<AllocId> replayed = new HashSet<>();
    private final long start;
    private final long present;

    /** For the commits after {@code start}, which may lie before {@code state}. */
    public CatalogFollower(State state, long start) {
        this.start = start;
        this.present = state.index();
        state.table(Kind.ALLOCATION)
                .all()
                .filter(it -> it.registrationIndex() <= start && Workload.isServing(it))
                .forEach(it ->
                        state.node(it.nodeId()).ifPresent(node -> serving.put(it.id(), new Serving(it, node, false))));
    }

    /** @param latest where the nodes are found that the commit does not hold */
    public Step follow(Commit commit, State latest) {
        var nodes = new HashMap<NodeId, Node>();
        var changed = new LinkedHashMap<AllocId, Allocation>();
        var removed = new HashSet<AllocId>();
        for (Change<?> change : commit.changes()) {
            if (change.value() instanceof Node node) {
                nodes.put(node.id(), node);
            } else if (change.value() instanceof Allocation it
                    && (change.removed() || it.registrationIndex() == commit.index())) {
                changed.put(it.id(), it);
                if (change.removed()) {
                    removed.add(it.id());
                }
            }
        }
        if (!nodes.isEmpty()) {
            serving.values().stream()
                    .filter(it -> nodes.containsKey(it.node.id()))
                    .forEach(it -> changed.putIfAbsent(it.allocation.id(), it.allocation));
        }
        var moves = new ArrayList<Move>();
        for (Allocation it : changed.values()) {
            Optional<Node> node = Optional.ofNullable(nodes.get(it.nodeId())).or(() -> latest.node(it.nodeId()));
            Serving before = serving.remove(it.id());
            if (before == null && !removed.contains(it.id()) && isFirstReplayed(it, commit)) {
                before = node.map(on -> new Serving(it, on, true)).orElse(null);
            }
            Serving after = node.filter(_ -> Workload.isServing(it) && !removed.contains(it.id()))
                    .map(on -> new Serving(it, on, false))
                    .orElse(null);
            if (after != null) {
                serving.put(it.id(), after);
            }
            moves.add(new Move(before, after));
        }
        return new Step(moves);
    }

    /** What an allocation was at the start of a replay is not kept, if it has changed since. */
    private boolean isFirstReplayed(Allocation allocation, Commit commit) {
        return commit.index() <= present && allocation.createIndex() <= start && replayed.add(allocation.id());
    }
}
