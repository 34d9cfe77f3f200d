package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Range;
import dev.caravan.model.job.declare.Replaces;

/** A {@code logs} block says how a task's output is rotated. */
public record LogConfig(
        @Default("10") @Range(min = 1) int maxFiles,
        @Hcl("max_file_size") @Default("10") @Range(min = 1) int maxFileSizeMb,
        @Default("false") @Replaces boolean disabled) {}
