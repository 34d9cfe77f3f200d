package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.vault.VaultClient.Caller;
import dev.caravan.model.json.Digest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A secret fetcher reads a secret from Vault, or renews its Vault lease. */
record SecretFetcher(VaultClient client, Duration refreshInterval) {
    /** Returns nothing only if Vault says that nothing is there. */
    Optional<VaultSecret> fetch(Caller caller, VaultQuery query) throws IOException, InterruptedException {
        String[] parts = query.path().strip().split("\\?", 2);
        String path = parts[0].replaceAll("^/+|/+$", "");
        String parameters = parts.length > 1 ? "?" + parts[1] : "";
        Optional<KvMount> kv = versionedMount(caller, path);
        String data = kv.map(it -> it.forData(path)).orElse(path) + parameters;
        Instant asked = Instant.now();
        try {
            JsonNode reply = switch (query) {
                case VaultQuery.Read _ -> client.get(caller, data);
                case VaultQuery.Keys _ ->
                    client.get(caller, kv.map(it -> it.forListing(path)).orElse(path) + "?list=true");
                case VaultQuery.Write write ->
                    client.put(caller, data, kv.isPresent() ? Map.of("data", write.arguments()) : write.arguments());
            };
            return Optional.of(VaultSecret.of(query, reply, digest(caller), refreshInterval, asked));
        } catch (VaultClient.Refused e) {
            if (e.isAbsence()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A secret that Vault will not renew is due to be replaced at once. */
    VaultSecret renew(Caller caller, VaultSecret secret) throws IOException, InterruptedException {
        Instant asked = Instant.now();
        var body = Map.of(
                "lease_id", secret.leaseId(), "increment", secret.lease().ttl().toSeconds());
        try {
            JsonNode reply = client.put(caller, "sys/leases/renew", body);
            return secret.with(secret.lease()
                    .renewed(
                            reply.path("lease_duration").asLong(),
                            reply.path("renewable").asBoolean(),
                            asked));
        } catch (VaultClient.Refused e) {
            if (e.isFinal() && !e.isInvalidToken()) {
                return secret.with(secret.lease().lost(asked));
            }
            throw e;
        }
    }

    static String digest(Caller caller) {
        return Digest.of(caller.token().getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Vault describes a mount to any token that may use something in the mount. For others, the read itself is refused.
     */
    private Optional<KvMount> versionedMount(Caller caller, String path) throws IOException, InterruptedException {
        try {
            JsonNode mount =
                    client.get(caller, "sys/internal/ui/mounts/" + path).path("data");
            return mount.path("type").asText().equals("kv")
                            && mount.at("/options/version").asInt() == 2
                    ? Optional.of(new KvMount(mount.path("path").asText()))
                    : Optional.empty();
        } catch (VaultClient.Refused e) {
            if (e.isFinal()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
