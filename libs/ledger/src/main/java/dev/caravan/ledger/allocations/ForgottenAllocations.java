package dev.caravan.ledger.allocations;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import java.util.Optional;
import java.util.stream.Stream;

/** This class finds the forgotten allocations in a state, and shows them as allocations. */
public final class ForgottenAllocations {
    private ForgottenAllocations() {}

    public static Stream<ForgottenAllocation> onNode(State state, NodeId node) {
        return state.table(Kind.FORGOTTEN).startingWith(node + "/");
    }

    /** There are none but after a restore, so they need no index. */
    public static Optional<ForgottenAllocation> find(State state, AllocId id) {
        return state.table(Kind.FORGOTTEN)
                .all()
                .filter(it -> it.id().equals(id))
                .findFirst();
    }

    public static Stream<Allocation> shownOfJob(State state, JobKey job) {
        return shown(state, state.table(Kind.FORGOTTEN).ofJob(job));
    }

    /** Nobody can say whether one on a silent node still runs. */
    public static Stream<Allocation> shown(State state, Stream<ForgottenAllocation> forgotten) {
        return forgotten.flatMap(it -> state.node(it.nodeId()).stream()
                .map(node -> node.status().isSilent()
                        ? it.asAllocation(node).withClientStatus(ClientStatus.LOST)
                        : it.asAllocation(node)));
    }
}
