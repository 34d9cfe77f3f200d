package dev.caravan.agent.identity;

import dev.caravan.events.internal.IdentityRequest;
import java.io.IOException;

/** Gets one task's identities from job-api. */
public interface Signer {
    /** A new one at each call. The failure's message is fit for a task event. */
    IdentityRequest.Signed sign(String name) throws IOException, InterruptedException;
}
