package dev.caravan.events.plan;

import org.jspecify.annotations.Nullable;

/**
 * A plan outcome says what became of a plan. It is in the same commit as the plan's effects.
 *
 * @param refusal what had moved, or null if the plan was committed
 */
public record PlanOutcome(
        long epoch, long sequence, @Nullable String refusal) {}
