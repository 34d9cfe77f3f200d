package dev.caravan.agent.driver;

import dev.caravan.model.id.AllocId;

/** A run id names one run of a task. {@code number} counts from 0 and is never used twice. */
public record RunId(AllocId allocation, String task, int number) {}
