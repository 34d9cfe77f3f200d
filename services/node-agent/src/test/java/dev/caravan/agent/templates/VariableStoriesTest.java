package dev.caravan.agent.templates;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Probe;
import dev.caravan.workload.Registration;
import dev.caravan.workload.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VariableStoriesTest extends TemplateStory {
    private static final String VARIABLES = template(
            "secrets/env", "TIER=gold\nPORT=http\nKEY=k1\nZONE=west\nNEXT=soon\nPASSWORD=hush\n", "env = true");
    private static final String WEB = """
            service {
              name        = "web-${TIER}"
              port        = "${PORT}"
              tags        = ["${LABEL}", "${NOMAD_DC}", "${UNSET}"]
              canary_tags = ["${NEXT}"]
              check {
                type     = "http"
                path     = "/"
                interval = "10s"
                timeout  = "1s"
                header { X-Key = ["${KEY}"] }
              }
              check {
                type     = "script"
                command  = "/bin/true"
                args     = ["${PASSWORD}"]
                interval = "10s"
                timeout  = "1s"
              }
            }""";

    @Test
    void aRegistrationSeesTheTasksVariablesAndNoOthersLeaveTheNode() throws IOException {
        Job job = job(WEB);
        AllocId id = ready(job);

        Registration web = registrations(job, id).getFirst();
        assertThat(web.name()).isEqualTo("web-gold");
        assertThat(web.tags()).containsExactly("is-gold", "dc1", "${UNSET}");
        assertThat(((Probe.Http) web.checks().getFirst().probe()).headers()).isEqualTo(Map.of("X-Key", List.of("k1")));
        assertThat(node.task(id, "main").serviceVariables()).containsOnlyKeys("TIER", "PORT", "LABEL", "KEY");
        assertThat(Json.text(node.get(id))).doesNotContain("hush");

        node.stop(id);
        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.task(id, "main").serviceVariables()).isEmpty();
    }

    @Test
    void aCanaryReportsWhatItWillNeedOncePromotedToo() throws IOException {
        Job job = job(WEB);
        AllocId id = ready(job);
        node.change(id, it -> it.withDeploymentStatus(DeploymentStatus.unjudged(true)));

        node.handle(id).restart("main");

        node.await(
                id,
                _ -> node.task(id, "main").restarts() == 1
                        && node.task(id, "main").serving());
        assertThat(registrations(job, id).getFirst().tags()).containsExactly("soon");
        assertThat(node.task(id, "main").serviceVariables()).containsKeys("NEXT", "LABEL");
    }

    @Test
    void aNewAgentKeepsThemAndFindsThoseThatAnUpdateInPlaceNeeds() throws IOException {
        AllocId id = ready(job(WEB));
        Job updated = job("service { name = \"${TIER}-${ZONE}\" }");
        node.killAgent();
        node.startAgent().updateInPlace(id, updated);

        node.await(id, _ -> node.task(id, "main").serviceVariables().containsKey("ZONE"));
        assertThat(node.task(id, "main").serviceVariables()).containsOnlyKeys("TIER", "ZONE");
        assertThat(registrations(updated, id)).extracting(Registration::name).containsExactly("gold-west");
        assertThat(node.task(id, "main").failed()).isFalse();
    }

    @Test
    void aValueThatIsTooLargeToReportFailsItsTaskByName() throws IOException {
        String large = template("local/env", "BIG=" + "x".repeat(20_000), "env = true");
        AllocId id = node.startAgent()
                .run(service(
                        NO_RESTART, shell("main", LOOP, large, "service {\n name = \"web\"\n tags = [\"${BIG}\"]\n}")));

        node.await(id, ClientStatus.FAILED);
        assertThat(events(id, "may have 16384 bytes"))
                .singleElement()
                .asString()
                .endsWith("with BIG");
    }

    private static Job job(String services) {
        return service(
                "network {\n port \"http\" {}\n}",
                shell("main", LOOP, "env { LABEL = \"is-${TIER}\" }", VARIABLES, services));
    }

    /** Works them out as consul-sync does, from what was committed. */
    private List<Registration> registrations(Job job, AllocId id) {
        Node described = Node.described(Jobs.NODE)
                .name("test")
                .datacenter("dc1")
                .address(node.address)
                .build();
        return new Workload(job, node.get(id), described).registrations().services();
    }
}
