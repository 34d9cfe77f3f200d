package dev.caravan.api.features.identity;

import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.kind.Kind;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A task that has shown its workload identity to the API.
 *
 * @param jobId the parent's, for a dispatched or periodic job
 */
public record Workload(String namespace, String jobId, String group, String task, AllocId allocation) {
    /** Whether a token has the form of a workload identity, and not of an ACL token's secret. */
    public static boolean isIdentity(String token) {
        return token.indexOf('.') >= 0;
    }

    /**
     * Empty unless this cluster signed the token, it has not expired and its allocation has not ended. One made out to
     * another audience is refused too, so that Vault or a cloud cannot replay it here. Needs no key file and no I/O.
     */
    public static Optional<Workload> verify(String token, State state, Instant now) {
        return Jwt.verified(token, id -> state.table(Kind.SIGNING_KEY).get(id).map(SigningKeys::publicKey))
                .filter(claims -> claims.expiresAt() == null || now.getEpochSecond() < claims.expiresAt())
                .filter(Workload::isForTheApi)
                .flatMap(claims -> state.allocation(claims.allocation())
                        .filter(it -> !it.clientStatus().isTerminal())
                        .map(it ->
                                new Workload(it.namespace(), claims.jobId(), it.taskGroup(), claims.task(), it.id())));
    }

    /** The variables of its namespace that a task may read and list with no policy. */
    public Set<String> ownVariables() {
        String job = "nomad/jobs/" + jobId;
        return Set.of("nomad/jobs", job, job + "/" + group, job + "/" + group + "/" + task);
    }

    private static boolean isForTheApi(Claims claims) {
        return claims.subject().endsWith(":" + IdentityRequest.DEFAULT)
                || claims.audience().contains(Claims.API);
    }
}
