package dev.caravan.events.internal;

import dev.caravan.model.format.Format;
import dev.caravan.model.node.AgentEndpoint;
import dev.caravan.model.node.Node;
import org.jspecify.annotations.Nullable;

/**
 * A node registration is an agent's description of its node, sent at start and whenever it changes.
 *
 * @param node built from {@link Node#described}; what is not the agent's to say is ignored
 * @param secret from the data folder; a later registration of the same id must know it
 * @param process random for each agent process; a new one starts a new session, which fences the old
 * @param session the one that this process was given, or 0 at first. A fenced process is refused with 409
 * @param agent null for a node that serves no logs or files
 */
@Format("node-registration")
public record NodeRegistration(
        Node node,
        String secret,
        String process,
        long session,
        @Nullable AgentEndpoint agent) {
    /** @param token the node's own, or empty in a cluster that has no token */
    @Format("node-accepted")
    public record Accepted(String cluster, String timeline, String region, long session, String token) {
        @Override
        public String toString() {
            return "Accepted[session " + session + "]";
        }
    }

    @Override
    public String toString() {
        return "NodeRegistration[" + node.id() + "]";
    }
}
