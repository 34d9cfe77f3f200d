package dev.caravan.agent.vault;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A Vault lease says how long a token or a secret is good for, and when to renew or replace it.
 *
 * @param ttl as first granted
 * @param renewable whether acting means renewing; if not, it means getting another
 */
record VaultLease(Duration ttl, boolean renewable, Instant dueAt, Instant expiresAt) {
    /** Vault's "never" is a TTL of 0, and a certificate may outlast what a duration in JSON can hold. */
    private static final Duration LONGEST = Duration.ofDays(100 * 365);

    private static final Duration SOONEST = Duration.ofMillis(500);

    static VaultLease granted(long seconds, boolean renewable, Instant now) {
        Duration ttl = seconds <= 0 || seconds > LONGEST.toSeconds() ? LONGEST : Duration.ofSeconds(seconds);
        return of(ttl, ttl, renewable, now);
    }

    /** Makes a lease for what does not expire, and is only looked at again. */
    static VaultLease until(Duration interval, Instant now) {
        return new VaultLease(interval, false, now.plus(interval), now.plus(interval));
    }

    /**
     * A shorter grant than before means that the maximum is near, so next time it is replaced. Vault rounds to seconds.
     */
    VaultLease renewed(long seconds, boolean stillRenewable, Instant now) {
        return of(
                ttl, Duration.ofSeconds(seconds), stillRenewable && seconds + 1 >= ttl.toSeconds() && seconds > 1, now);
    }

    /** Returns the lease as due at once, after Vault has refused to renew it. */
    VaultLease lost(Instant now) {
        return new VaultLease(ttl, false, now, now);
    }

    boolean hasExpiredAt(Instant now) {
        return !now.isBefore(expiresAt);
    }

    /**
     * A renewal is free, so it comes early and leaves half the time for an outage. A replacement may restart the task,
     * so it comes late, and at a different moment for each allocation.
     */
    private static VaultLease of(Duration ttl, Duration left, boolean renewable, Instant now) {
        long permille = renewable ? 500 : ThreadLocalRandom.current().nextLong(800, 900);
        Duration wait = left.dividedBy(1000).multipliedBy(permille);
        return new VaultLease(ttl, renewable, now.plus(wait.compareTo(SOONEST) < 0 ? SOONEST : wait), now.plus(left));
    }
}
