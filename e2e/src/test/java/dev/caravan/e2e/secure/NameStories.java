package dev.caravan.e2e.secure;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * These stories tell how the namespace {@code web} tries for the name {@code salaries}, which a job of {@code payroll}
 * has in Consul. They run on {@link SecureClusterTest}'s cluster.
 */
abstract class NameStories {
    private static final String REFUSAL = "belongs to the namespace \"payroll\"";
    private static final String JOB = """
            job "%s" {
              %s
              group "main" {
                service { name = "%s" }
                task "app" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sleep"
                    args    = ["3600"]
                  }
                }
              }
            }
            """;

    private static final String NATIVE_JOB = """
            job "rival-late" {
              group "main" {
                service {
                  name = "${meta.role}"
                  port = "9000"
                  task = "app"
                  connect { native = true }
                }
                task "app" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sleep"
                    args    = ["3600"]
                  }
                }
              }
            }
            """;

    private final SecureCluster secure;
    private final User root;
    private final User web;
    private final JsonNode owners;

    NameStories(SecureCluster secure, User root, User web) {
        this.secure = secure;
        this.root = root;
        this.web = web;
        owners = entries("salaries").getFirst();
    }

    @AfterEach
    void theOwnerIsUndisturbed() throws InterruptedException {
        for (JsonNode job : root.get("/v1/jobs?namespace=web&prefix=rival")) {
            root.call("DELETE", "/v1/job/" + job.path("ID").asText() + "?namespace=web&purge=true", "");
        }
        share(Map.of());
        eventually(() -> assertThat(entries("salaries")).containsExactly(owners));
    }

    @Test
    void noWayInTakesAnotherNamespacesName() throws Exception {
        String rival = JOB.formatted("rival", "", "Salaries");
        assertRefused("/v1/jobs", rival);
        assertRefused("/v1/job/rival/plan", rival);

        root.call("PUT", "/v1/jobs?namespace=web", rival);
        eventually(() -> assertThat(entries("salaries")).hasSize(2));
        web.call("PUT", "/v1/jobs?namespace=web", JOB.formatted("rival", "", "harmless"));
        assertRefused("/v1/job/rival/revert", Map.of("JobVersion", 0));

        String batch = "type = \"batch\"\nparameterized { meta_required = [\"as\"] }";
        web.call("PUT", "/v1/jobs?namespace=web", JOB.formatted("rival-batch", batch, "${NOMAD_META_as}"));
        assertRefused("/v1/job/rival-batch/dispatch", Map.of("Meta", Map.of("as", "salaries")));
    }

    @Test
    void aNameFromTheNodeStaysOutOfConsulUntilItsOwnerSharesIt() throws Exception {
        web.call("PUT", "/v1/jobs?namespace=web", NATIVE_JOB);

        eventually(() -> assertThat(why(web, "rival-late", "web")).contains(REFUSAL));
        assertThat(web.get("/v1/job/rival-late/allocations?namespace=web").findValuesAsText("DisplayMessage"))
                .anyMatch(it -> it.contains(REFUSAL));
        assertThat(entries("salaries")).containsExactly(owners);

        assertThat(serviceIdentity("rival-late").body()).contains("consul.service.salaries");

        share(Map.of("consul.service.salaries", "web"));
        assertThat(serviceIdentity("rival-late").status()).isEqualTo(200);
        eventually(() -> assertThat(entries("salaries")).hasSize(2));
    }

    @Test
    void aNameThatAJobHasGivenUpIsFreeAfterCollection() throws Exception {
        String periodic = "type = \"batch\"\nperiodic { crons = [\"@yearly\"] }";
        root.call("PUT", "/v1/jobs?namespace=payroll", JOB.formatted("bonus", periodic, "bonus"));
        root.call("PUT", "/v1/jobs?namespace=payroll", JOB.formatted("bonus", periodic, "gratuity"));

        assertThat(root.send("PUT", "/v1/system/gc", "").status()).isEqualTo(200);

        web.call("PUT", "/v1/jobs?namespace=web", JOB.formatted("rival", periodic, "bonus"));
        assertRefused("/v1/jobs", JOB.formatted("rival", periodic, "gratuity"));
    }

    @Test
    void aJobThatWasStoredWithoutAclsRunsOnAndWhyTells() throws Exception {
        secure.restartApi(false);
        try {
            root.call("PUT", "/v1/jobs?namespace=web", JOB.formatted("rival-old", "", "salaries"));
            eventually(() -> assertThat(entries("salaries")).hasSize(2));
        } finally {
            secure.restartApi(true);
        }
        List<JsonNode> both = entries("salaries");

        assertRefused("/v1/jobs", JOB.formatted("rival-old", "priority = 60", "salaries"));

        assertThat(why(web, "rival-old", "web")).contains("takes traffic of the namespace \"payroll\"");
        assertThat(why(root, "salaries", "payroll")).contains("shares its traffic");
        web.call("PUT", "/v1/jobs?namespace=web", JOB.formatted("rival-marker", "", "marker"));
        eventually(() -> assertThat(entries("marker")).hasSize(1));
        assertThat(entries("salaries")).hasSize(2).isEqualTo(both);
    }

    private void assertRefused(String path, Object body) throws InterruptedException {
        Http.Reply reply = web.send("PUT", path + "?namespace=web", body);
        assertThat(reply.status() + " " + reply.body())
                .as(path)
                .startsWith("403 ")
                .contains(REFUSAL);
    }

    /** Asks as the node's agent does for a task that speaks as its service. */
    private Http.Reply serviceIdentity(String job) throws IOException, InterruptedException {
        Path folder = secure.cluster.spec().data(Part.NODE_AGENT).resolve("node");
        JsonNode allocation =
                root.get("/v1/job/" + job + "/allocations?namespace=web").path(0);
        var request = new IdentityRequest(
                new NodeId(allocation.path("NodeID").asText()),
                Json.read(Files.readString(folder.resolve("identity.json")), JsonNode.class)
                        .path("Secret")
                        .asText(),
                new AllocId(allocation.path("ID").asText()),
                "app",
                "consul-service_${meta.role}");
        return root.with(Files.readString(folder.resolve("token")))
                .send("PUT", InternalPaths.ROOT + IdentityRequest.PATH, request);
    }

    private void share(Map<String, String> meta) throws InterruptedException {
        root.call("PUT", "/v1/namespace/payroll", Map.of("Meta", meta));
    }

    private static String why(User user, String job, String namespace) throws InterruptedException {
        return String.join(
                "\n", user.get("/v1/job/" + job + "/why?namespace=" + namespace).findValuesAsText("Text"));
    }

    private List<JsonNode> entries(String service) {
        return new Http(secure.cluster.url(Part.CONSUL)).list("/v1/catalog/service/" + service);
    }
}
