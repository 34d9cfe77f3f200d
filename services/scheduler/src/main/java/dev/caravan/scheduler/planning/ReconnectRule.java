package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.Reconcile;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This rule chooses between an allocation whose node has returned and the one that has its slot now. */
final class ReconnectRule {
    private ReconnectRule() {}

    /** Returns whether the returned allocation stays. */
    static boolean keeps(Allocation returned, Allocation occupant, @Nullable DisconnectStrategy rule) {
        if (!occupant.isLive() || occupant.clientStatus() == ClientStatus.UNKNOWN) {
            return !occupant.isFinishedWork();
        }
        // No rule can want an outdated one back: a rollout would only replace it again.
        if (!returned.replacementHash().equals(occupant.replacementHash())) {
            return returned.jobVersion() > occupant.jobVersion();
        }
        // With two nodes silent in turn, the one that returns may itself be a replacement.
        boolean isOriginal = returned.createIndex() < occupant.createIndex();
        int advantage = switch (rule == null ? Reconcile.BEST_SCORE : rule.reconcile()) {
            case KEEP_ORIGINAL -> isOriginal ? 1 : -1;
            case KEEP_REPLACEMENT -> isOriginal ? -1 : 1;
            case BEST_SCORE -> Double.compare(score(returned), score(occupant));
            case LONGEST_RUNNING -> runningSince(occupant).compareTo(runningSince(returned));
        };
        return advantage == 0 ? isOriginal : advantage > 0;
    }

    /** The score is that of the allocation's node when it was placed. */
    private static double score(Allocation allocation) {
        AllocMetrics metrics = allocation.metrics();
        return metrics == null || metrics.scoreMetaData().isEmpty()
                ? 0
                : metrics.scoreMetaData().getFirst().normScore();
    }

    /** Returns since when none of its running tasks has been restarted. */
    private static Instant runningSince(Allocation allocation) {
        return allocation.taskStates().values().stream()
                .filter(task -> task.state() == TaskState.Phase.RUNNING)
                .flatMap(task -> Stream.ofNullable(task.startedAt()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }
}
