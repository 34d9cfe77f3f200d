package dev.caravan.e2e.secure;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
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
        web.call("PUT", "/v1/jobs?namespace=web", JOB.formatted("rival-late", "", "${meta.role}"));

        eventually(() -> assertThat(why(web, "rival-late", "web")).contains(REFUSAL));
        assertThat(web.get("/v1/job/rival-late/allocations?namespace=web").findValuesAsText("DisplayMessage"))
                .anyMatch(it -> it.contains(REFUSAL));
        assertThat(entries("salaries")).containsExactly(owners);

        share(Map.of("consul.service.salaries", "web"));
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
