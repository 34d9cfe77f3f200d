package dev.caravan.agent.identity;

import dev.caravan.events.internal.IdentityRequest;
import java.io.IOException;

/** An identity signer gets one task's identities from job-api. */
public interface IdentitySigner {
    /** Returns a new identity at each call. The failure's message is fit for a task event. */
    IdentityRequest.Signed sign(String name) throws IOException, InterruptedException;
}
