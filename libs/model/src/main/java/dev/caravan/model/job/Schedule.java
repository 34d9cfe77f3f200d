package dev.caravan.model.job;

import org.jspecify.annotations.Nullable;

/** A {@code schedule} block gives the hours in which a task runs. */
public record Schedule(@Nullable ScheduleCron cron) {}
