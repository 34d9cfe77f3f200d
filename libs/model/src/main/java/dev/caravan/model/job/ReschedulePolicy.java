package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;
import java.time.Duration;

/** A reschedule policy says when a failed allocation is replaced. The defaults depend on the job's type. */
public record ReschedulePolicy(
        @Range @Default("0") int attempts,
        @Default("0") Duration interval,
        @Default("0") Duration delay,
        DelayFunction delayFunction,
        @Default("0") Duration maxDelay,
        @Default("false") boolean unlimited) {}
