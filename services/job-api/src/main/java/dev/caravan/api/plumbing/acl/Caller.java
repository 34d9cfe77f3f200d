package dev.caravan.api.plumbing.acl;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.id.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A caller is whoever sent a request.
 *
 * @param id a token's accessor, a task's allocation or a node's id; never a secret
 * @param policies those that it holds, directly or through roles
 */
public record Caller(
        Type type,
        String id,
        String name,
        Access access,
        List<AclPolicy> policies,
        @Nullable AclToken token) {

    public enum Type {
        /** ACLs are off. */
        UNCHECKED,
        ANONYMOUS,
        TOKEN,
        WORKLOAD,
        /** It holds the cluster's token, or the cluster has none. */
        SERVICE,
        NODE,
        /** It holds the token with which nodes join. */
        JOINING,
        /** It showed a token that is unknown, or has expired. */
        STRANGER
    }

    public static final Caller UNCHECKED = new Caller(Type.UNCHECKED, "", "", Access.ALL, List.of(), null);

    static Caller withoutAccess(Type type, String id) {
        return new Caller(type, id, "", Access.NOTHING, List.of(), null);
    }

    /** Whether it has shown a valid token or workload identity. */
    public boolean isKnown() {
        return type == Type.TOKEN || type == Type.WORKLOAD;
    }

    public boolean speaksFor(NodeId node) {
        return type == Type.SERVICE || (type == Type.NODE && id.equals(node.value()));
    }

    public void requireNode(NodeId node) {
        if (!speaksFor(node)) {
            throw Access.denied("this is for node " + node + " alone");
        }
    }
}
