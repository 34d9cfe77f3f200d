package dev.caravan.agent.identity;

import dev.caravan.events.internal.IdentityRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/** A signed identity. Its times are by this machine's clock, which need not agree with job-api's. */
record Token(String jwt, Instant renewAt, Instant expiresAt) {
    static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    /** It is renewed a little after half its life, so that the replicas of a job do not all restart together. */
    static Token of(IdentityRequest.Signed signed, Instant now) {
        if (signed.ttlSeconds() == 0) {
            return new Token(signed.jwt(), NEVER, NEVER);
        }
        Duration ttl = Duration.ofSeconds(signed.ttlSeconds());
        long percent = ThreadLocalRandom.current().nextLong(50, 60);
        return new Token(signed.jwt(), now.plus(ttl.dividedBy(100).multipliedBy(percent)), now.plus(ttl));
    }

    @Override
    public String toString() {
        return "a workload identity";
    }
}
