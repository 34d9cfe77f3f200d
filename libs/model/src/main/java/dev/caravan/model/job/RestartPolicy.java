package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;
import dev.caravan.model.job.declare.Tristate;
import java.time.Duration;

/** A restart policy says when a node restarts a failed task in place. The defaults depend on the job's type. */
public record RestartPolicy(
        @Range @Tristate int attempts,
        @Tristate Duration interval,
        @Default("15s") Duration delay,
        @Default("fail") RestartMode mode,
        @Default("false") boolean renderTemplates) {}
