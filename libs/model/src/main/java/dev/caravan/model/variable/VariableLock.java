package dev.caravan.model.variable;

import java.time.Duration;
import java.time.Instant;

/**
 * A variable lock gives one holder the variable for a limited time. It lapses by the clock alone, so no timer has to
 * outlive a replica.
 *
 * @param delay how long others are still kept out once {@code ttl} has passed, for the holder to notice and stop
 */
public record VariableLock(String id, Duration ttl, Duration delay, Instant renewedAt) {
    public boolean isRenewableAt(Instant now) {
        return now.isBefore(renewedAt.plus(ttl));
    }

    public boolean excludesAt(Instant now) {
        return now.isBefore(renewedAt.plus(ttl).plus(delay));
    }

    public VariableLock renewed(Instant now) {
        return new VariableLock(id, ttl, delay, now);
    }
}
