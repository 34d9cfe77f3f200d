package dev.caravan.scheduler.world;

import static dev.caravan.scheduler.world.Invariants.require;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.JobType;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What must hold of drains. */
final class DrainInvariants {
    private static final String MIGRATING = "alloc is being migrated";

    private DrainInvariants() {}

    static void afterPlacement(State before, Allocation placed) {
        require(
                before.node(placed.nodeId()).orElseThrow().drainStrategy() == null,
                "nothing is placed on a draining node",
                placed.name());
    }

    static void afterChange(State before, State after, Allocation was, Allocation now) {
        Drain drain = before.node(now.nodeId()).orElseThrow().drainStrategy();
        boolean marked =
                now.desiredTransition().migrate() && !was.desiredTransition().migrate();
        boolean stopped = was.isLive() && now.desiredDescription().startsWith(MIGRATING);
        if (marked && now.jobType() == JobType.SYSTEM) {
            systemJobsGoLast(before, now, drain);
        } else if ((marked || stopped) && !isOverdue(drain, now)) {
            require(now.jobType() == JobType.SERVICE, "batch work is left until the drain's deadline", now.name());
            if (marked && !now.isCanary()) {
                maxParallelIsRespected(after, now);
            }
            if (stopped && !now.isCanary()) {
                theOriginalOutlastsItsReplacementsStart(before, now);
            }
        }
    }

    static void afterChange(State after, Node was, Node now) {
        if (was.drainStrategy() != null && now.lastDrain().status() == LastDrain.Status.COMPLETE) {
            // New terms may have spared the system jobs in this very commit.
            boolean spares = was.drainStrategy().ignoreSystemJobs()
                    || now.events().get(now.events().size() - 2).message().endsWith("updated");
            require(
                    on(after, now).allMatch(each -> each.jobType() == JobType.SYSTEM && spares),
                    "a drain is complete only when its node is empty",
                    now.name());
        }
    }

    static void atRest(World world, Node node) {
        Drain drain = node.drainStrategy();
        if (drain == null) {
            return;
        }
        List<Allocation> left = on(world.state(), node)
                .filter(each -> each.jobType() != JobType.SYSTEM || !drain.ignoreSystemJobs())
                .toList();
        require(!left.isEmpty(), "the drain of an empty node is complete", node.name());
        boolean overdue =
                drain.forceDeadline() != null && !drain.forceDeadline().isAfter(world.now());
        boolean othersLeft = left.stream().anyMatch(each -> each.jobType() != JobType.SYSTEM);
        for (Allocation each : left) {
            boolean excused = !each.isLive()
                    || each.clientStatus() == ClientStatus.UNKNOWN
                    || switch (each.jobType()) {
                        case SYSTEM -> othersLeft;
                        case BATCH, SYSBATCH -> !overdue;
                        case SERVICE -> !overdue && isHeldUp(world, each);
                    };
            require(excused, "a drain waits only for a reason", each.name());
        }
    }

    /** By a move that is under way, by an instance that is down, or by the lack of another node. */
    private static boolean isHeldUp(World world, Allocation waiting) {
        GroupOutline group = group(world.state(), waiting);
        List<Allocation> live = Invariants.siblings(world.state(), waiting)
                .filter(each -> each.isLive() && !each.isCanary())
                .toList();
        return group.migrateOrDefault().maxParallel() == 0
                || live.size() < group.count()
                || live.stream().anyMatch(each -> isMoving(each) || each.clientStatus() != ClientStatus.RUNNING)
                || !world.reasons(waiting.jobId()).isEmpty();
    }

    private static void systemJobsGoLast(State before, Allocation stopped, Drain drain) {
        Node node = before.node(stopped.nodeId()).orElseThrow();
        require(
                drain != null
                        && !drain.ignoreSystemJobs()
                        && on(before, node).allMatch(each -> each.jobType() == JobType.SYSTEM),
                "a drain stops system jobs last",
                stopped.name());
    }

    private static void maxParallelIsRespected(State state, Allocation marked) {
        long moving = Invariants.siblings(state, marked)
                .filter(each -> each.isLive() && isMoving(each))
                .map(Allocation::name)
                .distinct()
                .count();
        require(
                moving <= group(state, marked).migrateOrDefault().maxParallel(),
                "migrate.max_parallel is respected",
                marked.name());
    }

    private static void theOriginalOutlastsItsReplacementsStart(State state, Allocation stopped) {
        GroupOutline own = state.version(stopped.jobKey(), stopped.jobVersion())
                .orElseThrow()
                .group(stopped.taskGroup())
                .orElseThrow();
        boolean distinct =
                own.constraints().stream().anyMatch(each -> each.operand().equals("distinct_property"));
        if (distinct || !own.mayRunBesideItsReplacement()) {
            return;
        }
        boolean earned = Invariants.siblings(state, stopped)
                .filter(each -> each.isLive()
                        && each.name().equals(stopped.name())
                        && !each.isCanary()
                        && !each.id().equals(stopped.id()))
                .anyMatch(each -> {
                    long age = stopped.modifyTime() - each.createTime();
                    Duration needed =
                            Program.BROKEN.contains(each.replacementHash()) ? Jobs.HEALTHY_DEADLINE : Jobs.MIN_HEALTHY;
                    // One that is older is an earlier original, whose node has returned.
                    return age >= needed.toNanos() || each.createIndex() < stopped.createIndex();
                });
        require(earned, "a drained original runs until its replacement is healthy or overdue", stopped.name());
    }

    private static boolean isMoving(Allocation allocation) {
        return allocation.desiredTransition().migrate()
                || (allocation.arriving() && allocation.nextAllocation() == null);
    }

    private static boolean isOverdue(Drain drain, Allocation changed) {
        return drain != null
                && drain.forceDeadline() != null
                && Nanos.of(drain.forceDeadline()) <= changed.modifyTime();
    }

    private static GroupOutline group(State state, Allocation of) {
        return state.job(of.jobKey()).orElseThrow().group(of.taskGroup()).orElseThrow();
    }

    private static Stream<Allocation> on(State state, Node node) {
        return state.table(Kind.ALLOCATION)
                .in(new Scope.OfNode(node.id()))
                .filter(each -> !each.clientStatus().isTerminal());
    }
}
