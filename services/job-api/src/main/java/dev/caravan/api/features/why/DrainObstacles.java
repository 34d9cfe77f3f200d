package dev.caravan.api.features.why;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.job.JobType;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.Node;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

/** This class tells why an allocation is still on a node that is being drained. */
record DrainObstacles(State state, Allocation allocation, Drain drain, Instant now) {
    static Stream<Obstacle> of(State state, Allocation allocation, Instant now) {
        return state
                .node(allocation.nodeId())
                .map(Node::drainStrategy)
                .filter(drain -> !allocation.clientStatus().isTerminal() && !drain.spares(allocation.jobType()))
                .map(drain -> new DrainObstacles(state, allocation, drain, now).obstacle())
                .stream();
    }

    private Obstacle obstacle() {
        if (!allocation.isLive()) {
            return waits("it is shutting down");
        }
        if (drain.isOverdue(now) && allocation.jobType() != JobType.SYSTEM) {
            return waits("the drain's deadline has passed, and the scheduler is about to stop it");
        }
        if (allocation.clientStatus() == ClientStatus.UNKNOWN) {
            return stuck("its node is silent, so it cannot be moved", "bring the node back");
        }
        return switch (allocation.jobType()) {
            case SYSTEM -> waits("a system job is stopped last, when all else has left the node");
            case BATCH, SYSBATCH -> stuck("batch work is left to finish", "wait");
            case SERVICE -> allocation.isHandingOver() ? overlapping() : notBegun();
        };
    }

    private Obstacle overlapping() {
        boolean replaced = state.table(Kind.ALLOCATION)
                .ofJob(allocation.jobKey())
                .anyMatch(it -> it.isLive()
                        && !it.isHandingOver()
                        && !it.isCanary()
                        && it.name().equals(allocation.name()));
        return replaced
                ? waits("it runs until its replacement has been healthy for migrate.min_healthy_time")
                : stuck(
                        "it runs on, because its replacement has ended and no other runs yet",
                        "mend what stops the replacement");
    }

    private Obstacle notBegun() {
        int limit = state.job(allocation.jobKey())
                .flatMap(job -> job.group(allocation.taskGroup()))
                .map(group -> group.migrateOrDefault().maxParallel())
                .orElse(1);
        if (limit == 0) {
            return stuck("migrate.max_parallel is 0, so it is not moved", "raise migrate.max_parallel");
        }
        boolean blocked = state.table(Kind.EVALUATION)
                .ofJob(allocation.jobKey())
                .anyMatch(it ->
                        it.status() == EvalStatus.BLOCKED && it.failedTgAllocs().containsKey(allocation.taskGroup()));
        return blocked
                ? stuck("it runs on, because no other node can take its replacement", "make room for it")
                : waits("it waits its turn: migrate.max_parallel is " + limit);
    }

    private Obstacle waits(String text) {
        return Obstacle.on(allocation, Obstacle.Stage.DRAIN, text, "");
    }

    private Obstacle stuck(String text, String remedy) {
        Instant deadline = drain.forceDeadline();
        String until = deadline == null
                ? "; the drain has no deadline"
                : "; the drain's deadline stops it at " + deadline.truncatedTo(ChronoUnit.SECONDS);
        return Obstacle.on(
                allocation,
                Obstacle.Stage.DRAIN,
                text + until,
                remedy + ", or run `caravan drain " + allocation.nodeName() + " --force`");
    }
}
