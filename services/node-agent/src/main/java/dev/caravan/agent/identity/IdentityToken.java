package dev.caravan.agent.identity;

import dev.caravan.events.internal.IdentityRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/** An identity token is a signed JWT, with its times by this machine's clock, which need not agree with job-api's. */
record IdentityToken(String jwt, Instant renewAt, Instant expiresAt) {
    static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    /**
     * A token is renewed a little after half its life, so that the allocations of a job do not all restart together.
     */
    static IdentityToken of(IdentityRequest.Signed signed, Instant now) {
        if (signed.ttlSeconds() == 0) {
            return new IdentityToken(signed.jwt(), NEVER, NEVER);
        }
        Duration ttl = Duration.ofSeconds(signed.ttlSeconds());
        long percent = ThreadLocalRandom.current().nextLong(50, 60);
        return new IdentityToken(signed.jwt(), now.plus(ttl.dividedBy(100).multipliedBy(percent)), now.plus(ttl));
    }

    @Override
    public String toString() {
        return "a workload identity";
    }
}
