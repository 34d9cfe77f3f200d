package dev.caravan.agent.identity;

import java.io.IOException;

/**
 * A task identity is one task's default workload identity, for the agent's own calls to job-api on that task's behalf.
 */
public interface TaskIdentity {
    /**
     * Returns a JWT to send as {@code X-Nomad-Token}. It is fetched at the first call and kept, so ask for it at each
     * request.
     *
     * @throws IOException if there is none yet and job-api gives none; the message is fit for a task event
     */
    String token() throws IOException, InterruptedException;
}
