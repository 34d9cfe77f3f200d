package dev.caravan.scheduler.world;

import static dev.caravan.scheduler.world.Invariants.require;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;

/** What must hold when work is lost with a silent node, or is preempted. */
final class DisruptionInvariants {
    private DisruptionInvariants() {}

    static void afterPlacement(State before, State after, Allocation placed) {
        Allocation previous = placed.previousAllocation() == null
                ? null
                : after.allocation(placed.previousAllocation()).orElse(null);
        if (previous != null && previous.isLive()) {
            DisconnectStrategy rule = rule(before, placed);
            boolean standsIn = previous.clientStatus() == ClientStatus.UNKNOWN
                    && rule != null
                    && rule.replace()
                    && rule.stopOnClientAfter().isZero();
            require(
                    standsIn || previous.desiredTransition().migrate(),
                    "only a drain or disconnect.replace runs an instance twice",
                    placed.name());
        }
    }

    static void afterChange(State before, State after, Allocation was, Allocation now) {
        boolean revoked = after.node(now.nodeId()).filter(Node::revoked).isPresent();
        if (was.isLive() && now.clientStatus() == ClientStatus.LOST && !revoked) {
            nothingIsLostBeforeItsTime(before, was, now);
        }
        if (was.isLive() && now.desiredStatus() == DesiredStatus.EVICT) {
            JobOutline preemptor = before.job(now.preemptedByJob()).orElseThrow();
            int priority = before.version(was.jobKey(), was.jobVersion())
                    .filter(job -> job.createIndex() == was.jobCreateIndex())
                    .orElseThrow()
                    .priority();
            require(priority + 10 <= preemptor.priority(), "only a much lower priority is preempted", now.name());
        }
    }

    static void atRest(World world, Allocation allocation) {
        Node node = world.state().node(allocation.nodeId()).orElseThrow();
        if (node.status() == NodeStatus.READY) {
            boolean draining = allocation.desiredTransition().migrate() && node.drainStrategy() != null;
            require(
                    !allocation.isLive()
                            || (allocation.clientStatus() != ClientStatus.UNKNOWN
                                    && (allocation.nextAllocation() == null || draining)),
                    "a returned allocation is stopped, or is an ordinary one again",
                    allocation.name());
        } else {
            boolean awaited = allocation.isLive()
                    && allocation.clientStatus() == ClientStatus.UNKNOWN
                    && rule(world.state(), allocation) != null;
            require(
                    allocation.clientStatus().isTerminal() || awaited,
                    "on a silent node all is lost or unknown",
                    allocation.name());
        }
    }

    private static void nothingIsLostBeforeItsTime(State before, Allocation was, Allocation now) {
        Node node = before.node(was.nodeId()).orElseThrow();
        require(node.status() != NodeStatus.READY, "nothing is lost on a node that is heard", was.name());
        DisconnectStrategy rule = rule(before, was);
        if (rule != null && !was.isCanary() && !was.desiredTransition().migrate() && node.drainStrategy() == null) {
            Instant earliest = Instant.ofEpochSecond(node.statusUpdatedAt())
                    .plus(rule.lostAfter())
                    .plus(rule.stopOnClientAfter());
            require(
                    rule.replace() && Nanos.of(earliest) <= now.modifyTime(),
                    "nothing is lost before its disconnect block allows",
                    was.name());
        }
    }

    private static DisconnectStrategy rule(State state, Allocation allocation) {
        return state.job(allocation.jobKey())
                .filter(job -> job.createIndex() == allocation.jobCreateIndex())
                .flatMap(job -> job.group(allocation.taskGroup()))
                .map(GroupOutline::disconnect)
                .orElse(null);
    }
}
