package dev.caravan.api.features.identity;

import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.api.plumbing.acl.AuthenticatedTask;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import java.time.Instant;
import java.util.Optional;

/** This verifier checks the workload identities that tasks show to the API. */
public final class IdentityVerifier implements AuthenticatedTask.Verifier {
    /**
     * Empty unless this cluster signed the token, it has not expired and its allocation has not ended. One made out to
     * another audience is refused too, so that Vault or a cloud cannot replay it here. Needs no key file and no I/O.
     */
    @Override
    public Optional<AuthenticatedTask> verify(String token, State state, Instant now) {
        return Jwt.verified(token, id -> state.table(Kind.SIGNING_KEY).get(id).map(SigningKeys::publicKey))
                .filter(claims -> claims.expiresAt() == null || now.getEpochSecond() < claims.expiresAt())
                .filter(IdentityVerifier::isForTheApi)
                .flatMap(claims -> state.allocation(claims.allocation())
                        .filter(it -> !it.clientStatus().isTerminal())
                        .flatMap(it -> Optional.ofNullable(claims.task())
                                .map(task -> new AuthenticatedTask(
                                        it.namespace(), claims.jobId(), it.taskGroup(), task, it.id()))));
    }

    private static boolean isForTheApi(Claims claims) {
        return claims.subject().endsWith(":" + IdentityRequest.DEFAULT)
                || claims.audience().contains(Claims.API);
    }
}
