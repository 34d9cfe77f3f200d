package dev.caravan.scheduler.deployments;

import java.time.Instant;

/** A health ruling is the verdict on an allocation, or says when to look at it again. */
public sealed interface HealthRuling {
    record Healthy() implements HealthRuling {}

    record Failed(String reason) implements HealthRuling {}

    /** Nothing will be due before {@code at}, unless a report arrives. */
    record LookAgain(Instant at) implements HealthRuling {}

    /** Only a report or an operator can change anything. */
    record Wait() implements HealthRuling {}
}
