package dev.caravan.model.node;

import java.time.Instant;

/** A join token lets new nodes into one pool until it expires. Only the hash of its secret is kept. */
public record JoinToken(String id, String secretHash, String nodePool, Instant createTime, Instant expirationTime) {
    public boolean hasExpired(Instant now) {
        return !now.isBefore(expirationTime);
    }
}
