package dev.caravan.agent.consul;

import static dev.caravan.agent.alloc.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.Story;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.identity.IdentityFeature;
import dev.caravan.agent.mesh.TestConsul;
import dev.caravan.agent.templates.TemplateFeature;
import dev.caravan.agent.templates.TemplateSettings;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tasks log in to a real Consul. The node's token and the Consul agent's default token may both read everything, so a
 * task that fell back on either would show it.
 */
class LoginStoriesTest extends Story {
    private static final String SHOWN = "consul {}";

    private static TestConsul consul;
    private static JwtMethod jwt;

    private String method = "ready";
    private String audience = "consul.io";

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        consul = new TestConsul(
                folder, TestConsul.ACLS, "acl { tokens { default = \"" + TestConsul.MASTER_TOKEN + "\" } }");
        jwt = new JwtMethod(consul.url);
        jwt.create("ready");
        jwt.bindRoles("ready");
        consul.client.put(
                "/v1/acl/policy", Map.of("Name", "own", "Rules", "key_prefix \"default/\" { policy = \"read\" }"));
        consul.client.put("/v1/acl/role", Map.of("Name", "default", "Policies", List.of(Map.of("Name", "own"))));
        consul.client.put("/v1/kv/default/colour", 1);
        consul.client.put("/v1/kv/bank/pin", 2);
    }

    @AfterAll
    static void stop() {
        jwt.close();
        consul.close();
    }

    @BeforeEach
    void addFeatures() {
        node.consulUrl = consul.url;
        node.consulToken = TestConsul.MASTER_TOKEN;
        node.features = () -> List.of(
                new IdentityFeature(_ -> _ -> jwt.sign(audience)),
                new ConsulFeature(new ConsulAuthMethods(method, "unused")),
                new TemplateFeature(new TemplateSettings(Set.of(), 150)));
    }

    @Test
    void aTemplateReadsWhatItsNamespaceMayAndOnlyOneThatReadsConsulLogsIn() throws Exception {
        AllocId own = ready(job(reading("default/colour")));
        AllocId foreign = node.run(job(reading("bank/pin")));
        AllocId plain = node.run(job("template {\n destination = \"local/out\"\n data = \"text\"\n}"));

        awaitEvent(foreign, "403");
        node.awaitLog(plain, "main", "ready");
        assertThat(node.log(own, "main")).isEqualTo("token= file=1\nready\n");
        assertThat(node.log(foreign, "main")).isEmpty();
        assertThat(List.of(
                        tokensOf(own).size(),
                        tokensOf(foreign).size(),
                        tokensOf(plain).size()))
                .containsExactly(1, 1, 0);

        node.stop(foreign);
        awaitNoToken(foreign);
        assertThat(tokensOf(own)).hasSize(1);
    }

    @Test
    void aNodeThatExpectsNoAclsNeverReadsWithTheDefaultToken() throws Exception {
        node.consulToken = "";
        AllocId id = node.startAgent().run(job(reading("bank/pin")));

        eventually(() -> tokensOf(id).size() == 1, () -> node.events(id, "main").toString());
        awaitEvent(id, "403");
        assertThat(node.log(id, "main")).isEmpty();
    }

    @Test
    void aTaskWaitsWithTheReasonUntilConsulIsPrepared() throws Exception {
        method = "late";
        node.startAgent();
        List<AllocId> waiting = List.of(node.run(job(SHOWN)), node.run(job(reading("default/colour"))));

        waiting.forEach(id -> awaitEvent(id, "Consul has no auth method \"late\". Run `caravan setup consul`"));
        jwt.create("late");
        waiting.forEach(id -> awaitEvent(id, "Run `caravan setup consul --namespace default`"));
        waiting.forEach(id -> assertThat(node.log(id, "main")).isEmpty());
        jwt.bindRoles("late");
        waiting.forEach(id -> node.awaitLog(id, "main", "ready"));
    }

    @Test
    void anIdentityThatConsulRejectsIsToldOfInConsulsWords() throws Exception {
        audience = "elsewhere";

        awaitEvent(node.startAgent().run(job("identity { name = \"consul_default\" }")), "aud claim does not match");
    }

    @Test
    void aTokenOutlastsTheAgentAndEndsWithATaskThatEndedMeanwhile() throws Exception {
        AllocId id = ready(job(SHOWN));
        String token = node.file(id, "main/secrets/consul_token");
        assertThat(node.log(id, "main")).startsWith("token=" + token + " ").doesNotContain(TestConsul.MASTER_TOKEN);
        consul.client.verify(token);
        List<String> before = tokensOf(id);

        node.killAgent();
        node.startAgent();
        AllocId marker = node.run(job(SHOWN));
        node.awaitLog(marker, "main", "ready");
        assertThat(node.exec(id, "main", "echo $CONSUL_TOKEN")).contains(token);
        assertThat(tokensOf(id)).hasSize(1).isEqualTo(before);

        node.killAgent();
        TestNode.processes(id).forEach(ProcessHandle::destroyForcibly);
        node.startAgent();
        awaitNoToken(id);
    }

    @Test
    void aLogoutThatConsulMissedIsMadeUpForByTheNextAgent() throws Exception {
        AllocId id = ready(job(SHOWN));
        node.killAgent();
        node.consulUrl = URI.create("http://127.0.0.1:" + Jobs.freePort());
        node.startAgent().stop(id);
        node.await(id, ClientStatus.COMPLETE);
        assertThat(tokensOf(id)).hasSize(1);

        node.killAgent();
        node.consulUrl = consul.url;
        node.startAgent();
        awaitNoToken(id);
    }

    @Test
    void aTemplateLogsInAgainWhenItsTokenIsDeleted() throws Exception {
        consul.client.put("/v1/kv/default/size", 1);
        AllocId id = ready(job(reading("default/size")));

        consul.client.delete("/v1/acl/token/" + tokensOf(id).getFirst());
        // A query that already blocks is still answered under the deleted token.
        consul.client.put("/v1/kv/default/size", 2);
        eventually(() -> tokensOf(id).size() == 1, () -> node.events(id, "main").toString());
        consul.client.put("/v1/kv/default/size", 3);

        eventually(
                () -> node.file(id, "main/local/out").equals("3"),
                () -> node.events(id, "main").toString());
    }

    @Test
    void aDamagedTokenIsToldOfAndReplaced() throws Exception {
        AllocId id = ready(job(reading("default/colour")));
        node.killAgent();
        Files.writeString(Disk.list(node.data.resolve("consul"), "*.token").getFirst(), "{");
        node.startAgent();

        awaitEvent(id, "Delete the older one");
        assertThat(tokensOf(id)).hasSize(2);
    }

    @Test
    void aProxysTokenFromAFolderOfFormatOneIsDeletedWhenItsAllocationEnds() throws Exception {
        AllocId id = ready(job());
        node.killAgent();
        var token = new ConsulTokenStore.SavedToken(
                UUID.randomUUID().toString(),
                UUID.randomUUID().toString(),
                node.path(id, "").toString());
        consul.client.put(
                "/v1/acl/token",
                Map.of("AccessorID", token.accessor(), "SecretID", token.secret(), "Description", id.value()));
        Files.write(Disk.folder(node.data.resolve("mesh"), 0700).resolve(id + ".0123abcd.token"), Json.bytes(token));
        Files.delete(node.data.resolve("format"));
        node.startAgent();
        assertThat(tokensOf(id)).hasSize(1);

        node.stop(id);
        awaitNoToken(id);
    }

    @Test
    void aNodeWithNoConsulAndNoTokenStartsATaskThatHasAConsulBlock() throws Exception {
        node.consulUrl = URI.create("http://127.0.0.1:" + Jobs.freePort());
        node.consulToken = "";

        assertThat(node.log(ready(job(SHOWN)), "main")).startsWith("token= ");
    }

    @Test
    void withAclsOffNoTaskGetsAToken(@TempDir Path folder) throws Exception {
        try (var open = new TestConsul(folder)) {
            node.consulUrl = open.url;
            open.client.put("/v1/kv/bank/pin", 3);

            AllocId id = ready(job(SHOWN, reading("bank/pin")));

            assertThat(node.log(id, "main")).startsWith("token= file=3");
            assertThat(node.events(id, "main")).noneMatch(it -> it.contains("Consul"));
        }
    }

    private static Job job(String... blocks) {
        String script = "echo token=$CONSUL_HTTP_TOKEN file=$(cat local/out); " + Jobs.LOOP;
        return Jobs.service(Jobs.NO_RESTART, Jobs.shell("main", script, blocks));
    }

    private static String reading(String key) {
        return "template {\n destination = \"local/out\"\n change_mode = \"noop\"\n data = %s\n}"
                .formatted(Json.text("{{ key \"" + key + "\" }}"));
    }

    /** Returns the accessors of the tokens whose descriptions name the allocation. */
    private static List<String> tokensOf(AllocId id) throws IOException, InterruptedException {
        return consul.client
                .get("/v1/acl/tokens")
                .valueStream()
                .filter(token -> token.path("Description").asText().contains(id.value()))
                .map(token -> token.path("AccessorID").asText())
                .toList();
    }

    private void awaitNoToken(AllocId id) {
        eventually(() -> tokensOf(id).isEmpty(), () -> "a token is left: " + node.events(id, "main"));
    }

    private void awaitEvent(AllocId id, String part) {
        eventually(
                () -> node.events(id, "main").stream().anyMatch(it -> it.contains(part)),
                () -> part + " is not in " + node.events(id, "main"));
    }
}
