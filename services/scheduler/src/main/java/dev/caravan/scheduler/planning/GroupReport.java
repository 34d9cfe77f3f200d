package dev.caravan.scheduler.planning;

import dev.caravan.events.plan.DryRun;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocMetricsBuilder;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A group report says what a plan does about one group, and what it leaves undone. */
final class GroupReport {
    int running;
    int placed;
    int canaries;
    int stopped;
    int updatedInPlace;
    int replaced;
    int migrated;
    int preempted;

    private final Set<String> notes = new LinkedHashSet<>();
    private int unplaced;
    private @Nullable AllocMetrics failure;
    private boolean onlyHandovers = true;

    /** @param handover whether it will fit as soon as its own predecessor, or its victims, have gone */
    void unplaced(AllocMetrics why, boolean handover) {
        if (failure == null || (onlyHandovers && !handover)) {
            failure = why;
        }
        onlyHandovers &= handover;
        unplaced++;
    }

    /** Replaces the account of the first failure with one of all. */
    void explain(AllocMetrics why) {
        failure = why;
    }

    /** Records why something that the user may expect is not done. */
    void note(String text) {
        notes.add(text);
    }

    Set<String> notes() {
        return notes;
    }

    int queued() {
        return unplaced;
    }

    /** Returns why allocations wait for room. */
    Optional<AllocMetrics> shortfall() {
        return Optional.ofNullable(failure)
                .map(metrics -> AllocMetricsBuilder.builder(metrics)
                        .coalescedFailures(unplaced - 1)
                        .build());
    }

    /**
     * Returns the {@link #shortfall}, unless all that they wait for is their predecessors' exit, which is no failure.
     */
    Optional<AllocMetrics> failure() {
        return shortfall().filter(_ -> !onlyHandovers);
    }

    DryRun.GroupUpdates updates() {
        int untouched = Math.max(0, running - updatedInPlace - replaced - migrated);
        return new DryRun.GroupUpdates(
                untouched, placed, migrated, stopped, updatedInPlace, replaced, canaries, preempted);
    }
}
