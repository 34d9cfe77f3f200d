package dev.caravan.agent.identity;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A cached identity is one that the agent uses for a task, and that the task never sees. */
public final class CachedIdentity implements TaskIdentity {
    /** Even an identity that never expires is fetched again, so that it outlives the key that signed it. */
    private static final Duration KEPT = Duration.ofMinutes(10);

    private final IdentitySigner signer;
    private final String name;

    private @Nullable IdentityToken token;
    private Instant fetchedAt = Instant.EPOCH;

    public CachedIdentity(IdentitySigner signer, String name) {
        this.signer = signer;
        this.name = name;
    }

    @Override
    public synchronized String token() throws IOException, InterruptedException {
        Instant now = Instant.now();
        IdentityToken held = token;
        if (held == null || now.isAfter(held.renewAt()) || now.isAfter(fetchedAt.plus(KEPT))) {
            try {
                held = IdentityToken.of(signer.sign(name), now);
                token = held;
                fetchedAt = now;
            } catch (IOException e) {
                if (held == null || now.isAfter(held.expiresAt())) {
                    throw e;
                }
            }
        }
        return held.jwt();
    }
}
