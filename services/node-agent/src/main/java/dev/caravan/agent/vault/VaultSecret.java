package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;

/**
 * A Vault secret is one of Vault's answers, with how long it is good for.
 *
 * @param tokenDigest of the token that it ends with; empty if it has no lease, and so outlives its token
 * @param issued whether asking again would give another, so that it must be kept across a restart of the agent
 */
record VaultSecret(JsonNode reply, VaultLease lease, String tokenDigest, boolean issued) {
    static VaultSecret of(VaultQuery query, JsonNode reply, String tokenDigest, Duration refresh, Instant now) {
        JsonNode data = reply.path("data");
        boolean write = query instanceof VaultQuery.Write;
        long seconds = reply.path("lease_duration").asLong();
        if (!reply.path("lease_id").asText().isEmpty()) {
            return new VaultSecret(
                    reply, VaultLease.granted(seconds, reply.path("renewable").asBoolean(), now), tokenDigest, true);
        }
        if (reply.path("auth").isObject()) {
            return new VaultSecret(
                    reply,
                    VaultLease.granted(reply.at("/auth/lease_duration").asLong(), false, now),
                    tokenDigest,
                    true);
        }
        if (write && data.has("certificate") && data.path("expiration").isIntegralNumber()) {
            long left = Math.max(1, data.path("expiration").asLong() - now.getEpochSecond() - 1);
            return new VaultSecret(reply, VaultLease.granted(left, false, now), "", true);
        }
        // For KV, the duration is a hint at how often to look. A static database role tells when it next rotates.
        boolean rotates = data.has("last_vault_rotation") && data.path("ttl").isIntegralNumber();
        long hint = rotates ? data.path("ttl").asLong() + 1 : seconds;
        Duration interval = hint > 0 && hint < refresh.toSeconds() ? Duration.ofSeconds(hint) : refresh;
        return new VaultSecret(reply, VaultLease.until(interval, now), "", write);
    }

    String leaseId() {
        return reply.path("lease_id").asText();
    }

    VaultSecret with(VaultLease changed) {
        return new VaultSecret(reply, changed, tokenDigest, issued);
    }

    boolean endedWithItsToken(String currentDigest) {
        return !tokenDigest.isEmpty() && !tokenDigest.equals(currentDigest);
    }

    @Override
    public String toString() {
        return "a secret";
    }
}
