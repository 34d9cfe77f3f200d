package dev.caravan.api.plumbing.acl;

import dev.caravan.ledger.state.State;
import dev.caravan.model.id.AllocId;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * An authenticated task is one that has shown its workload identity to the API.
 *
 * @param jobId the parent's, for a dispatched or periodic job
 */
public record AuthenticatedTask(String namespace, String jobId, String group, String task, AllocId allocation) {
    /** A verifier gives the task that a token was issued to, if the token is valid for the API. */
    public interface Verifier {
        Optional<AuthenticatedTask> verify(String token, State state, Instant now);
    }

    /** Whether a token has the form of a workload identity, and not of an ACL token's secret. */
    public static boolean isIdentity(String token) {
        return token.indexOf('.') >= 0;
    }

    /** The variables of its namespace that a task may read and list with no policy. */
    public Set<String> ownVariables() {
        String job = "nomad/jobs/" + jobId;
        return Set.of("nomad/jobs", job, job + "/" + group, job + "/" + group + "/" + task);
    }
}
