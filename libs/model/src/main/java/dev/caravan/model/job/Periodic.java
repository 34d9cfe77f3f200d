package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.NotInHcl;
import dev.caravan.model.job.declare.OneOf;
import java.util.List;

/**
 * A {@code periodic} block launches a job on a schedule: one cron expression in {@code spec}, or several in
 * {@code specs}.
 */
public record Periodic(
        @Default("true") boolean enabled,
        @Hcl("cron") String spec,
        @Hcl("crons") List<String> specs,
        @NotInHcl @Default("cron") @OneOf("cron") String specType,
        @Default("false") boolean prohibitOverlap,
        @Default("UTC") String timeZone) {}
