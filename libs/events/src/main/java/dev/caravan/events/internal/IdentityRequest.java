package dev.caravan.events.internal;

import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;

/**
 * An agent asks for one of a task's workload identities. The job decides what is in it; the agent only names it.
 *
 * @param secret the node's own, as at registration
 */
@Format("identity-request")
public record IdentityRequest(NodeId node, String secret, AllocId allocation, String task, String name) {
    public static final String PATH = "/identities";

    /** Every task has this identity, whether or not its job declares it. */
    public static final String DEFAULT = "default";

    /** Every task with a {@code vault} block has this one. */
    public static final String VAULT = "vault_default";

    /** @param ttlSeconds 0 if it does not expire */
    @Format("identity-signed")
    public record Signed(String jwt, long ttlSeconds) {
        @Override
        public String toString() {
            return "a workload identity";
        }
    }

    @Override
    public String toString() {
        return "identity " + name + " of task " + task + " in allocation " + allocation;
    }
}
