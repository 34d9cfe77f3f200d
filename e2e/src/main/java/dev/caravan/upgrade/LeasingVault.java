package dev.caravan.upgrade;

import static dev.caravan.upgrade.UpgradeChecks.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import dev.caravan.rig.ClusterClient;
import dev.caravan.rig.Rig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;

/** This Vault, which {@code e2e/upgrade} starts, gives tokens and leases that end unless they are renewed. */
final class LeasingVault {
    static final String ADDRESS = "http://" + Rig.HOST + ":8200";

    private static final String LIFETIME = "150s";

    private LeasingVault() {}

    static void trustCluster() throws IOException, InterruptedException {
        put("secret/db", Map.of("password", "leased", "ttl", LIFETIME));
        put("sys/policies/acl/tasks", Map.of("policy", "path \"secret/*\" { capabilities = [\"read\"] }"));
        put("sys/auth/jwt-nomad", Map.of("type", "jwt"));
        put("auth/jwt-nomad/config", Map.of("jwks_url", ClusterClient.API.replace("/v1/", "/.well-known/jwks.json")));
        put(
                "auth/jwt-nomad/role/tasks",
                Map.of(
                        "role_type",
                        "jwt",
                        "user_claim",
                        "sub",
                        "bound_audiences",
                        "vault.io",
                        "token_policies",
                        "tasks",
                        "token_period",
                        LIFETIME));
    }

    /** Vault refuses to look up a token or a lease that has ended. */
    static void requireRenewed(String token, String lease, Instant since) throws IOException, InterruptedException {
        requireRenewed("token", put("auth/token/lookup", Map.of("token", token)), since);
        requireRenewed("lease", put("sys/leases/lookup", Map.of("lease_id", lease)), since);
    }

    private static void requireRenewed(String what, JsonNode lookup, Instant since) {
        JsonNode last = lookup.at("/data/last_renewal");
        require(
                last.isTextual()
                        && OffsetDateTime.parse(last.asText()).toInstant().isAfter(since),
                "a Vault " + what + " has not been renewed since " + since + ", but at: " + last);
    }

    private static JsonNode put(String path, Map<String, String> body) throws IOException, InterruptedException {
        var request =
                HttpRequest.newBuilder(URI.create(ADDRESS + "/v1/" + path)).header("X-Vault-Token", "root");
        return Json.MAPPER.readTree(
                ClusterClient.send(request, "PUT", Json.text(body)).body());
    }
}
