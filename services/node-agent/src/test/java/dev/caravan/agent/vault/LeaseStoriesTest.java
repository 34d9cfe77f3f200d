package dev.caravan.agent.vault;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.vault.TaskSecrets.Answer;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseStoriesTest extends VaultStory {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    /** With this flag KV hands out leases, as a database engine would. */
    @Test
    void aTokenAndALeaseAreRenewedAndALeaseThatIsLostIsReplaced(@TempDir Path folder) throws Exception {
        try (var vault = new DevVault(folder, "-dev-leased-kv", "-dev-kv-v1")) {
            vault.role("fallback", Map.of("token_period", "6s"));
            vault.put("secret/db", Map.of("password", "p", "ttl", "6s"));
            use(vault);
            AllocId id = ready(Jobs.service(Jobs.shell("main", SCRIPT, "vault { change_mode = \"noop\" }")));
            List<Answer> answers = watch("main", new VaultQuery.Read("secret/db"));
            TestNode.eventually(
                    () -> vault.lookUp(token(id)).hasNonNull("last_renewal")
                            && vault.put("sys/leases/lookup", Map.of("lease_id", at(answers.getLast(), "/lease_id")))
                                    .path("data")
                                    .hasNonNull("last_renewal"),
                    answers::toString);

            String lease = at(answers.getLast(), "/lease_id");
            vault.put("sys/leases/revoke", Map.of("lease_id", lease));
            await(answers, it -> !List.of("", lease).contains(at(it, "/lease_id")));
        }
    }

    @Test
    void aCertificateIsDueWellBeforeItExpires() {
        JsonNode reply = Json.tree(Map.of(
                "data",
                Map.of("certificate", "", "expiration", NOW.plusSeconds(1001).getEpochSecond())));
        VaultLease lease = VaultSecret.of(
                        new VaultQuery.Write("pki/issue/web", Map.of()), reply, "token", Duration.ofMinutes(5), NOW)
                .lease();
        assertThat(lease.dueAt()).isBetween(NOW.plusSeconds(800), NOW.plusSeconds(900));
    }

    @Test
    void aLeaseNearItsMaximumIsReplacedBeforeThat() {
        VaultLease lease = VaultLease.granted(100, true, NOW);
        assertThat(lease.dueAt()).isEqualTo(NOW.plusSeconds(50));
        assertThat(lease.renewed(100, true, NOW).renewable()).isTrue();
        VaultLease capped = lease.renewed(70, true, NOW);
        assertThat(capped.renewable()).isFalse();
        assertThat(capped.dueAt()).isBetween(NOW.plusSeconds(56), NOW.plusSeconds(63));
    }

    @Test
    void theKeysOfSavedSecretsNeverChange() {
        Map.of(
                        new VaultQuery.Read("p"),
                        "[\"Read\",{\"Path\":\"p\"}]",
                        new VaultQuery.Keys("p"),
                        "[\"Keys\",{\"Path\":\"p\"}]",
                        new VaultQuery.Write("p", Map.of("a", "b")),
                        "[\"Write\",{\"Path\":\"p\",\"Arguments\":{\"a\":\"b\"}}]")
                .forEach((query, json) -> assertThat(SecretWatches.key(query))
                        .isEqualTo(Digest.of(json.getBytes(StandardCharsets.UTF_8))));
    }
}
