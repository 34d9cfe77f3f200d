package dev.caravan.agent.vault;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A real Vault in dev mode, on loopback. It trusts the identities that {@link #sign} makes in job-api's stead. */
final class DevVault implements AutoCloseable {
    private static final VaultClient.Caller ROOT = new VaultClient.Caller("root", "");

    final VaultSettings settings;

    private final KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    private final VaultClient client;
    private final Process process;
    private final Path log;

    DevVault(Path folder, String... flags) throws Exception {
        boolean installed = Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(dir -> Files.isExecutable(Path.of(dir, "vault")));
        assumeTrue(installed || Objects.equals(System.getenv("CARAVAN_TEST_ALL"), "1"), "needs vault on PATH");
        String address = "127.0.0.1:" + Jobs.freePort();
        settings = new VaultSettings(
                URI.create("http://" + address),
                SSLContext.getDefault(),
                "",
                "jwt-nomad",
                "fallback",
                Duration.ofMillis(200));
        client = new VaultClient(settings);
        log = folder.resolve("vault.log");
        var command = new ArrayList<>(List.of(
                "vault",
                "server",
                "-dev",
                "-dev-no-store-token",
                "-dev-root-token-id=root",
                "-dev-listen-address=" + address));
        command.addAll(List.of(flags));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            TestNode.eventually(() -> Files.readString(log).contains("Root Token"), () -> "Vault did not start");
            put("sys/auth/jwt-nomad", Map.of("type", "jwt"));
            String pem = "-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----"
                    .formatted(Base64.getMimeEncoder()
                            .encodeToString(keys.getPublic().getEncoded()));
            put("auth/jwt-nomad/config", Map.of("jwt_validation_pubkeys", List.of(pem), "jwt_supported_algs", "EdDSA"));
            put("sys/policies/acl/apps", Map.of("policy", """
                    path "secret/*" { capabilities = ["read", "list"] }
                    path "old/*" { capabilities = ["read", "list"] }
                    path "pki/issue/*" { capabilities = ["update"] }
                    """));
        } catch (IOException | AssertionError e) {
            process.destroyForcibly();
            throw e;
        }
    }

    JsonNode put(String path, Map<String, ?> body) throws IOException, InterruptedException {
        return client.put(ROOT, path, body);
    }

    void role(String name, Map<String, String> lifetimes) throws IOException, InterruptedException {
        var role = new HashMap<>(lifetimes);
        role.putAll(Map.of(
                "role_type", "jwt", "user_claim", "sub", "bound_audiences", "vault.io", "token_policies", "apps"));
        put("auth/jwt-nomad/role/" + name, role);
    }

    /** Missing if Vault does not know the token. */
    JsonNode lookUp(String token) throws IOException, InterruptedException {
        try {
            return put("auth/token/lookup", Map.of("token", token)).path("data");
        } catch (VaultClient.Refused unknown) {
            return Json.MAPPER.missingNode();
        }
    }

    void seal() throws IOException, InterruptedException {
        put("sys/seal", Map.of());
    }

    void unseal() throws IOException, InterruptedException {
        put("sys/unseal", Map.of("key", Files.readString(log).replaceFirst("(?s).*Unseal Key: ([\\w+/=]+).*", "$1")));
    }

    IdentityRequest.Signed sign(String name) {
        long now = Instant.now().getEpochSecond();
        String signed = encode(Json.bytes(Map.of("alg", "EdDSA"))) + "."
                + encode(Json.bytes(Map.of("sub", name, "aud", "vault.io", "iat", now, "exp", now + 3600)));
        try {
            var signer = Signature.getInstance("Ed25519");
            signer.initSign(keys.getPrivate());
            signer.update(signed.getBytes(StandardCharsets.US_ASCII));
            return new IdentityRequest.Signed(signed + "." + encode(signer.sign()), 3600);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        client.close();
        process.destroyForcibly();
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
