package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Range;

/** An ephemeral disk is the disk space of a group's allocation directory. */
public record EphemeralDisk(
        @Default("false") boolean sticky,
        @Default("false") boolean migrate,
        @Hcl("size") @Default("300") @Range(min = 10) int sizeMb) {}
