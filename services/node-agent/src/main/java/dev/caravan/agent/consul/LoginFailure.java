package dev.caravan.agent.consul;

import java.io.IOException;
import java.util.Optional;

/** A login failure says why a Consul with ACLs gave no token, and what to do. Its message is fit for a task event. */
final class LoginFailure extends IOException {
    private static final long serialVersionUID = 1;

    LoginFailure(String reason, IOException cause) {
        super("No Consul token: " + reason, cause);
    }

    /**
     * Consul says only "ACL not found" of a method that it lacks, and "Permission denied" when no rule binds anything.
     *
     * @param service empty for a task's own login
     */
    static LoginFailure of(
            ConsulAgentClient.Refused refusal, String method, String namespace, Optional<String> service) {
        String reason;
        if (refusal.saysNotFound()) {
            reason = "Consul has no auth method \"%s\". Run `caravan setup consul`".formatted(method);
        } else if (refusal.status() != 403) {
            reason =
                    "%s. If auth method \"%s\" does not trust this cluster's keys and audience, run `caravan setup consul`"
                            .formatted(refusal.getMessage(), method);
        } else if (service.isPresent()) {
            reason = "no binding rule of auth method \"%s\" matches service \"%s\". Run `caravan setup consul`"
                    .formatted(method, service.get());
        } else {
            reason = "auth method \"%s\" grants namespace \"%s\" nothing. Run `caravan setup consul --namespace %2$s`"
                    .formatted(method, namespace);
        }
        return new LoginFailure(reason, refusal);
    }
}
