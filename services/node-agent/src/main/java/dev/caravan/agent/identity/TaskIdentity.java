package dev.caravan.agent.identity;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A task identity is a workload identity that the agent uses on a task's behalf, and that the task never sees. */
public final class TaskIdentity {
    /** Even an identity that never expires is fetched again, so that it outlives the key that signed it. */
    private static final Duration KEPT = Duration.ofMinutes(10);

    private final IdentitySigner signer;
    private final String name;

    private @Nullable IdentityToken token;
    private Instant fetchedAt = Instant.EPOCH;

    public TaskIdentity(IdentitySigner signer, String name) {
        this.signer = signer;
        this.name = name;
    }

    /**
     * Returns the JWT. It is fetched at the first call and cached, so ask for it at each request.
     *
     * @throws IOException if there is none yet and job-api gives none; the message is fit for a task event
     */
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
