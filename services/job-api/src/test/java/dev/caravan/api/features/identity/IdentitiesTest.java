package dev.caravan.api.features.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import dev.caravan.api.features.keys.Keyring;
import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.api.plumbing.acl.AuthenticatedTask;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.ledger.keys.SigningKeyRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeAccess;
import dev.caravan.workload.Workload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IdentitiesTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Keyring KEYRING = new Keyring("keys", Keyring.newKey());
    private static final SigningKeys.Fresh KEY = SigningKeys.generate(KEYRING);
    private static final NodeId ELM = new NodeId("elm");
    private static final NodeId FIR = new NodeId("fir");
    private static final Job JOB = JobFiles.parse(JobSource.of("shop.hcl", """
            job "shop" {
              group "web" {
                service {
                  name = "shop-${node.datacenter}"
                  task = "native"
                  connect { native = true }
                  identity { aud = ["nomadproject.io"] }
                }
                service { name = "plain" }
                task "native" {
                  driver = "exec"
                  config { command = "true" }
                  consul {}
                }
                task "app" {
                  driver = "exec"
                  config { command = "true" }
                  vault { role = "shops" }
                  identity { ttl = "1h" }
                }
              }
            }
            """))
            .read(new JobContext("global", null))
            .job();

    private final Issuer issuer = new Issuer(
            "global",
            Optional.empty(),
            new Issuer.Terms(List.of("vault.io"), Duration.ofHours(1)),
            new Issuer.Terms(List.of("consul.io"), Duration.ofHours(1)),
            new Issuer.Terms(List.of("services"), Duration.ofHours(1)));
    private final Draft draft = new Draft(State.empty("cluster", "timeline", 0), NOW, new Random(1));
    private final Allocation allocation = AllocationBuilder.builder()
            .id(new AllocId("a1"))
            .namespace("default")
            .jobId("shop")
            .taskGroup("web")
            .name("shop.web[0]")
            .nodeId(ELM)
            .allocatedResources(
                    new AllocatedResources(Map.of(), new AllocatedResources.Shared(0, List.of(), List.of())))
            .clientStatus(ClientStatus.RUNNING)
            .build();

    @BeforeEach
    void runOnElm() {
        SigningKeyRules.add(draft, KEY.id(), KEY.publicKey(), KEY.privateKey());
        draft.put(Kind.ALLOCATION, allocation, Cause.INTERNAL);
        for (NodeId node : List.of(ELM, FIR)) {
            String hash = Digest.of(node.value().getBytes(StandardCharsets.UTF_8));
            draft.put(Kind.NODE_ACCESS, new NodeAccess(node, hash, "", null, List.of()), Cause.INTERNAL);
        }
    }

    @Test
    void onlyTheAllocationsOwnNodeGetsItsIdentitiesAndOnlyWhileItRuns() {
        assertThat(admit(ELM, "elm")).isEqualTo(allocation);
        assertThatThrownBy(() -> admit(ELM, "fir")).hasMessageContaining("secret");
        assertThatThrownBy(() -> admit(FIR, "fir")).hasMessageContaining("does not run on this node");
        assertThatThrownBy(() -> claims("undeclared")).hasMessage("identity not found");
        end();
        assertThatThrownBy(() -> admit(ELM, "elm")).hasMessageContaining("does not run on this node");
    }

    @Test
    void theClaimsAreNomads() {
        assertThat(Json.tree(claims("vault_default")).without("jti").toString())
                .isEqualTo(("{'sub':'global:default:shop:web:app:vault_default','aud':'vault.io','iat':1893456000,"
                                + "'nbf':1893456000,'exp':1893459600,'nomad_namespace':'default','nomad_job_id':'shop',"
                                + "'nomad_allocation_id':'a1','nomad_task':'app','vault_role':'shops'}")
                        .replace('\'', '"'));
    }

    @Test
    void consulIsToldOfATaskOrOfAServiceThatTheTaskActsAsInTheMesh() {
        String ofService = "consul-service_shop-${node.datacenter}";
        Claims service = claims("native", ofService);

        assertThat(Json.tree(claims("native", "consul_default"))
                        .without(List.of("jti", "iat", "nbf"))
                        .toString())
                .isEqualTo(("{'sub':'global:default:shop:web:native:consul_default','aud':'consul.io','exp':1893459600,"
                                + "'nomad_namespace':'default','nomad_job_id':'shop','nomad_allocation_id':'a1','nomad_task':'native'}")
                        .replace('\'', '"'));
        assertThat(Json.tree(service).toString())
                .contains("\"nomad_service\":\"shop-dc1\"", "\"aud\":\"nomadproject.io\"", "\"exp\":1893459600")
                .doesNotContain("nomad_task");
        assertThat(verify(Issuer.sign(service, draft.state(), KEYRING).jwt(), NOW))
                .isEmpty();
        assertThatThrownBy(() -> claims("app", "consul_default")).hasMessage("identity not found");
        assertThatThrownBy(() -> claims("app", ofService)).hasMessage("identity not found");
        assertThatThrownBy(() -> claims("native", "consul-service_plain")).hasMessage("identity not found");
    }

    @Test
    void theApiTakesOnlyAnUnalteredAndCurrentIdentityThatIsMeantForIt() {
        String token = token("default");
        assertThat(verify(token, NOW))
                .contains(new AuthenticatedTask("default", "shop", "web", "app", allocation.id()));
        assertThat(verify(token, NOW.plusSeconds(3600))).isEmpty();

        String[] parts = token.split("\\.", -1);
        String forVault = token("vault_default");
        String spliced = parts[0] + "." + parts[1] + forVault.substring(forVault.lastIndexOf('.'));
        assertThat(List.of(forVault, spliced, parts[0] + "." + parts[1] + ".", "..", "a.b.c", "bnVsbA.e30.AA", "!.!.!"))
                .allSatisfy(bad -> assertThat(verify(bad, NOW)).isEmpty());

        end();
        assertThat(verify(token, NOW)).isEmpty();
    }

    @Test
    void aTokenChoosesNeitherItsAlgorithmNorItsKey() throws Exception {
        var claims = new Payload(Json.bytes(claims("default")));
        SigningKey stored = SigningKeyRules.active(draft.state()).orElseThrow();
        var own = new RSASSASigner(SigningKeys.privateKey(stored, KEYRING));
        var foreign = new RSASSASigner(new RSAKeyGenerator(2048).generate());
        var publicAsSecret = new MACSigner(SigningKeys.publicKey(stored).getEncoded());
        String none = Base64URL.encode("{\"alg\":\"none\",\"kid\":\"" + KEY.id() + "\"}") + "." + claims.toBase64URL();

        assertThat(verify(signed(JWSAlgorithm.RS256, KEY.id(), claims, own), NOW))
                .isPresent();
        assertThat(List.of(
                        none + ".",
                        none + ".AA",
                        signed(JWSAlgorithm.RS256, KEY.id(), claims, foreign),
                        signed(JWSAlgorithm.RS256, "unknown", claims, own),
                        signed(JWSAlgorithm.RS256, null, claims, own),
                        signed(JWSAlgorithm.RS512, KEY.id(), claims, own),
                        signed(JWSAlgorithm.HS256, KEY.id(), claims, publicAsSecret),
                        Base64URL.encode("{\"a\":" + "[".repeat(10_000)) + ".e30.AA"))
                .allSatisfy(bad -> assertThat(verify(bad, NOW)).isEmpty());
    }

    @Test
    void aTokenAndAKeyOfTheLastReleaseStillServe() throws IOException {
        var released = new Properties();
        try (var in = IdentitiesTest.class.getResourceAsStream("/released-identity.properties")) {
            released.load(in);
        }
        assertThat(verify(released.getProperty("token"), NOW)).isEmpty();

        SigningKeyRules.add(draft, "released", released.getProperty("key"), KEY.privateKey());

        assertThat(verify(released.getProperty("token"), NOW)).isPresent();
        assertThat(Json.tree(WellKnown.keySet(draft.state())).path("keys"))
                .hasSize(2)
                .contains(Json.tree(Map.of(
                        "kid",
                        "released",
                        "use",
                        "sig",
                        "kty",
                        "RSA",
                        "alg",
                        "RS256",
                        "e",
                        "AQAB",
                        "n",
                        released.getProperty("modulus"))));
    }

    private static String signed(JWSAlgorithm algorithm, @Nullable String keyId, Payload claims, JWSSigner signer)
            throws JOSEException {
        var token = new JWSObject(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims);
        token.sign(signer);
        return token.serialize();
    }

    private Allocation admit(NodeId node, String secret) {
        return Issuer.admit(new IdentityRequest(node, secret, allocation.id(), "app", "default"), draft.state());
    }

    private Claims claims(String name) {
        return claims("app", name);
    }

    private Claims claims(String task, String name) {
        Node node = Node.described(ELM)
                .name("elm")
                .datacenter("dc1")
                .address(IpAddress.of("127.0.0.1"))
                .build();
        return issuer.claims(new Workload(JOB, allocation, node), task, name, NOW);
    }

    private String token(String name) {
        return Issuer.sign(claims(name), draft.state(), KEYRING).jwt();
    }

    private Optional<AuthenticatedTask> verify(String token, Instant at) {
        return new IdentityVerifier().verify(token, draft.state(), at);
    }

    private void end() {
        draft.put(Kind.ALLOCATION, allocation.withClientStatus(ClientStatus.COMPLETE), Cause.INTERNAL);
    }
}
