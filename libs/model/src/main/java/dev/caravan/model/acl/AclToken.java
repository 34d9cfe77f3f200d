package dev.caravan.model.acl;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ACL token is a caller's credential, kept without its secret.
 *
 * @param accessorId its public name
 * @param management whether it may do everything; if so it has no policies or roles
 * @param roles by id
 */
public record AclToken(
        String accessorId,
        String secretHash,
        String name,
        boolean management,
        List<String> policies,
        List<String> roles,
        boolean global,
        Instant createTime,
        @Nullable Instant expirationTime,
        long createIndex,
        long modifyIndex) {

    public boolean hasExpired(Instant now) {
        return expirationTime != null && !now.isBefore(expirationTime);
    }
}
