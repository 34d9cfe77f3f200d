package dev.caravan.agent.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.vault.TaskSecrets.Answer;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VaultStoriesTest extends VaultStory {
    private static final String VAULT = "vault {}";

    private static DevVault vault;

    @BeforeAll
    static void startVault(@TempDir Path folder) throws Exception {
        vault = new DevVault(folder);
        vault.role("fallback", Map.of("token_period", "1h"));
        vault.put("sys/mounts/old", Map.of("type", "kv"));
        vault.put("sys/mounts/pki", Map.of("type", "pki"));
        vault.put("pki/root/generate/internal", Map.of("common_name", "Root", "key_type", "ec", "ttl", "24h"));
        vault.put("pki/roles/web", Map.of("allow_any_name", true, "key_type", "ec"));
    }

    @AfterAll
    static void stopVault() {
        if (vault != null) {
            vault.close();
        }
    }

    @BeforeEach
    void useVault() {
        use(vault);
    }

    @Test
    void aTaskWaitsForItsRoleAndItsTokenEndsWithIt() throws Exception {
        AllocId id = node.startAgent().run(Jobs.service(Jobs.shell("main", SCRIPT, "vault { role = \"late\" }")));
        awaitEvent(id, "role \"late\" could not be found");
        vault.role("late", Map.of());
        node.awaitLog(id, "main", "ready");
        String token = token(id);
        assertThat(starts(id)).containsExactly("start " + token);
        assertThat(vault.lookUp(token).at("/meta/role").asText()).isEqualTo("late");

        node.stop(id);
        node.await(id, ClientStatus.COMPLETE);
        TestNode.eventually(() -> vault.lookUp(token).isMissingNode(), () -> "the token is still good");
        assertThat(node.events(id, "main")).noneMatch(it -> it.contains(token));
    }

    @Test
    void aTokenCanBeKeptFromTheTask() throws Exception {
        AllocId id = ready(Jobs.service(Jobs.shell("main", SCRIPT, "vault {\n env = false\n disable_file = true\n}")));
        assertThat(starts(id)).containsExactly("start");
        assertThat(node.path(id, "main/secrets/vault_token")).doesNotExist();
        assertThat(watch("main", new VaultQuery.Read("old/none"))).containsExactly(new TaskSecrets.Missing());
    }

    @Test
    void aTokenAtItsMaximumIsReplacedAndTheTaskSignalled() throws Exception {
        vault.role("brief", Map.of("token_ttl", "2s", "token_max_ttl", "3s"));
        AllocId id = ready(
                Jobs.service(Jobs.shell("main", SCRIPT, "vault {\n role = \"brief\"\n change_mode = \"signal\"\n}")));
        String first = starts(id).getFirst().substring("start ".length());
        TestNode.eventually(
                () -> node.log(id, "main").lines().anyMatch(it -> it.startsWith("hup hv") && !it.endsWith(first)),
                () -> node.events(id, "main").toString());
        assertThat(starts(id)).hasSize(1);
    }

    @Test
    void aRevokedTokenIsReplacedAndTheTaskRestarted() throws Exception {
        vault.put("old/revoked", Map.of("word", "still here"));
        AllocId id = ready(Jobs.service(Jobs.shell("main", SCRIPT, VAULT)));
        List<Answer> answers = watch("main", new VaultQuery.Read("old/revoked"));
        String first = token(id);
        vault.put("auth/token/revoke", Map.of("token", first));
        TestNode.eventually(
                () -> starts(id).size() == 2, () -> node.events(id, "main").toString());
        assertThat(starts(id))
                .containsExactly("start " + first, "start " + token(id))
                .doesNotHaveDuplicates();
        await(answers, it -> at(it, "/data/word").equals("still here"));
    }

    @Test
    void bothVersionsOfKvAreReadListedAndFollowed() throws Exception {
        ready(Jobs.service(Jobs.shell("main", SCRIPT, VAULT)));
        List<Answer> versioned = watch("main", new VaultQuery.Read("secret/team/caf\u00e9 #1"));
        assertThat(versioned).containsExactly(new TaskSecrets.Missing());
        for (String word : List.of("one", "two")) {
            vault.put("secret/data/team/caf\u00e9 #1", Map.of("data", Map.of("word", word)));
            await(versioned, it -> at(it, "/data/data/word").equals(word));
        }
        vault.put("old/team/db", Map.of("word", "plain"));

        assertThat(at(first(new VaultQuery.Read("/secret/data/team/caf\u00e9 #1?version=1")), "/data/data/word"))
                .isEqualTo("one");
        assertThat(at(first(new VaultQuery.Read("old/team/db")), "/data/word")).isEqualTo("plain");
        assertThat(at(first(new VaultQuery.Keys("secret/team/")), "/data/keys/0"))
                .isEqualTo("caf\u00e9 #1");
        assertThat(at(first(new VaultQuery.Keys("old/team")), "/data/keys/0")).isEqualTo("db");
        assertThat(first(new VaultQuery.Read("sys/mounts")))
                .isEqualTo(new TaskSecrets.Failed("Vault answered 403: permission denied"));

        vault.put("secret/delete/team/caf\u00e9 #1", Map.of("versions", List.of(2)));
        await(versioned, TaskSecrets.Missing.class::isInstance);
        assertThat(versioned).as("only changes are told").hasSize(4);
    }

    @Test
    void aCertificateIsOneTasksOwnAndOutlivesTheAgent() throws Exception {
        AllocId id = ready(Jobs.service(VAULT, Jobs.shell("main", SCRIPT), Jobs.shell("other", SCRIPT)));
        node.awaitLog(id, "other", "ready");
        var issue = new VaultQuery.Write("pki/issue/web", Map.of("common_name", "web", "ttl", "1h"));
        String key = at(first(issue), "/data/private_key");
        assertThat(key).contains("PRIVATE KEY").isEqualTo(at(first(issue), "/data/private_key"));
        assertThat(at(watch("other", issue).getFirst(), "/data/private_key"))
                .isNotEmpty()
                .isNotEqualTo(key);

        String token = token(id);
        node.killAgent();
        secretsOf.clear();
        node.startAgent();
        assertThat(at(first(issue), "/data/private_key")).isEqualTo(key);
        assertThat(starts(id)).containsExactly("start " + token);
        assertThat(vault.lookUp(token).isObject()).isTrue();
    }

    @Test
    void aDamagedNoteOfATokenCostsOnlyThatTaskANewOne() throws Exception {
        AllocId id = ready(Jobs.service(VAULT, Jobs.shell("main", SCRIPT), Jobs.shell("other", SCRIPT)));
        node.awaitLog(id, "other", "ready");
        String first = token(id);

        node.restartWithDamagedNote(id, "vault-token");

        TestNode.eventually(
                () -> starts(id).size() == 2, () -> node.events(id, "main").toString());
        assertThat(starts(id))
                .containsExactly("start " + first, "start " + token(id))
                .doesNotHaveDuplicates();
        assertThat(vault.lookUp(token(id)).isObject()).isTrue();
        assertThat(node.task(id, "other").restarts()).isZero();
        assertThat(node.events(id, "other")).noneMatch(it -> it.startsWith("Note Damaged"));
    }

    @Test
    void aDamagedNoteOfSecretsHasThemIssuedAnew() throws Exception {
        AllocId id = ready(Jobs.service(Jobs.shell("main", SCRIPT, VAULT)));
        var issue = new VaultQuery.Write("pki/issue/web", Map.of("common_name", "web", "ttl", "1h"));
        String key = at(first(issue), "/data/private_key");
        secretsOf.clear();

        node.restartWithDamagedNote(id, "vault-secrets");

        assertThat(at(first(issue), "/data/private_key"))
                .contains("PRIVATE KEY")
                .isNotEqualTo(key);
        assertThat(starts(id)).hasSize(1);
    }

    @Test
    void aCertificateIsReissued() throws Exception {
        ready(Jobs.service(Jobs.shell("main", SCRIPT, VAULT)));
        List<Answer> answers =
                watch("main", new VaultQuery.Write("pki/issue/web", Map.of("common_name", "web", "ttl", "3s")));
        String first = at(answers.getFirst(), "/data/serial_number");
        await(answers, it -> !at(it, "/data/serial_number").equals(first));
        assertThat(answers).allMatch(TaskSecrets.Found.class::isInstance);
    }

    @Test
    void anOutageIsToldAndStopsNothing() throws Exception {
        vault.role("hasty", Map.of("token_period", "2s"));
        vault.put("old/menu", Map.of("dish", "soup"));
        AllocId id = ready(
                Jobs.service(Jobs.shell("main", SCRIPT, "vault {\n role = \"hasty\"\n change_mode = \"noop\"\n}")));
        List<Answer> answers = watch("main", new VaultQuery.Read("old/menu"));
        await(answers, TaskSecrets.Found.class::isInstance);
        vault.seal();
        try {
            await(answers, it -> it.toString().contains("sealed"));
            awaitEvent(id, "the task keeps running: Vault answered 503");
            assertThat(token(id)).startsWith("hv");
        } finally {
            vault.unseal();
        }
        awaitEvent(id, "good Vault token again");
        vault.put("old/menu", Map.of("dish", "stew"));
        await(answers, it -> at(it, "/data/dish").equals("stew"));
        assertThat(answers).noneMatch(TaskSecrets.Missing.class::isInstance);
        assertThat(starts(id)).hasSize(1);
    }

    @Test
    void aSecretBlockIsWaitedForAndInterpolated() throws Exception {
        String blocks = """
                vault {}
                secret "db" {
                  provider = "vault"
                  path = "secret/db"
                  config { engine = "kv_v2" }
                }
                env { WORD = "${secret.db.%s}" }
                """;
        AllocId id = node.startAgent().run(Jobs.batch(Jobs.shell("main", "echo got $WORD", blocks.formatted("word"))));
        awaitEvent(id, "Waiting for secret \"db\" at secret/db");
        vault.put("secret/data/db", Map.of("data", Map.of("word", "sesame")));
        node.awaitLog(id, "main", "got sesame");

        AllocId mistaken = node.run(Jobs.batch(Jobs.NO_RESTART, Jobs.shell("main", "true", blocks.formatted("wrod"))));
        awaitEvent(mistaken, "${secret.db.wrod}, but there is no such");
        node.await(mistaken, ClientStatus.FAILED);
    }

    private Answer first(VaultQuery query) {
        return watch("main", query).getFirst();
    }
}
