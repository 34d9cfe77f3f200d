package dev.caravan.api.features.disks;

import dev.caravan.api.features.internal.NodeRequestChecks;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;

/**
 * A disk claim is a node's request for the ephemeral disk of an allocation elsewhere. Only a node that runs its
 * successor may have it.
 */
public record DiskClaim(NodeId node, String secret, AllocId wanted) {
    /** The node that has the data. */
    public Node holder(State state) {
        if (!NodeRequestChecks.isProven(node, secret, state)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "only a node may ask for a disk, with its secret");
        }
        Allocation old = state.allocation(wanted).orElseThrow(() -> Refusal.notFound("alloc"));
        boolean heir = state.table(Kind.ALLOCATION)
                .ofJob(old.jobKey())
                .anyMatch(it -> it.isLive()
                        && it.nodeId().equals(node)
                        && it.taskGroup().equals(old.taskGroup()));
        if (!heir) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "this node runs no successor of that allocation");
        }
        Node holder = state.node(old.nodeId())
                .filter(it -> it.status() == NodeStatus.READY)
                .orElseThrow(() -> Refusal.invalid("its node, " + old.nodeName() + ", is down"));
        if (old.isLive()) {
            throw Refusal.invalid("it is still running");
        }
        return holder;
    }

    @Override
    public String toString() {
        return node + " for " + wanted;
    }
}
