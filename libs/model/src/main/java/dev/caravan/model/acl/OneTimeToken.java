package dev.caravan.model.acl;

import java.time.Instant;

/**
 * A one-time token is a short-lived secret that can be exchanged, once, for a token's.
 *
 * @param lockedSecret the token's secret, encrypted with the one-time secret
 */
public record OneTimeToken(String secretHash, String accessorId, String lockedSecret, Instant expiresAt) {}
