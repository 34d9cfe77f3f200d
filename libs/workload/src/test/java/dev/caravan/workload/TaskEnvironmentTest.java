package dev.caravan.workload;

import static dev.caravan.workload.Samples.NODE_IP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.job.Task;
import dev.caravan.model.net.IpAddress;
import dev.caravan.workload.env.TaskEnvironment;
import dev.caravan.workload.env.TaskFolders;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskEnvironmentTest {
    @Test
    void aTaskIsToldWhoAndWhereItIs() {
        assertThat(environment(Samples.task().withMeta(Map.of("owner", "on ${meta.rack}")), it -> it)
                        .variables())
                .containsAllEntriesOf(Map.of(
                        "NOMAD_SHORT_ALLOC_ID", "01234567",
                        "NOMAD_ALLOC_INDEX", "3",
                        "NOMAD_TASK_DIR", "/local",
                        "NOMAD_MEMORY_MAX_LIMIT", "128",
                        "NOMAD_PORT_http", "8080",
                        "NOMAD_HOST_PORT_http", "23456",
                        "NOMAD_ADDR_http", "10.0.0.1:23456",
                        "NOMAD_META_owner", "on r1",
                        "NOMAD_META_OWNER", "on r1",
                        "NOMAD_META_Team", "red"))
                .doesNotContainKeys("node.datacenter", "NOMAD_JOB_PARENT_ID", "NOMAD_ALLOC_IP_http");
    }

    @Test
    void portsOfEveryKindOfNetworkHaveTheirVariables() {
        var six = new AllocatedPort("my-db", 5432, 0, IpAddress.of("2001:db8::5"), "v6");
        var own = new AllocatedPort("old", 21_000, 0, NODE_IP, "default");
        var sibling = new AllocatedPort("log", 22_000, 0, NODE_IP, "default");
        var resources = Samples.resources(List.of(six), Map.of("main", List.of(own), "side", List.of(sibling)));
        TaskEnvironment environment = environment(
                Samples.task().withConfig(Map.of("port_map", List.of(Map.of("old", 80)))),
                it -> it.withAllocatedResources(resources)
                        .withNetworkStatus(new NetworkStatus("eth0", IpAddress.of("172.26.64.2"), null)));

        assertThat(environment.variables())
                .containsAllEntriesOf(Map.of(
                        "NOMAD_ADDR_my_db", "[2001:db8::5]:5432",
                        "NOMAD_IP_my_db", "2001:db8::5",
                        "NOMAD_ALLOC_ADDR_my_db", "172.26.64.2:5432",
                        "NOMAD_PORT_old", "80",
                        "NOMAD_HOST_PORT_old", "21000",
                        "NOMAD_ADDR_side_log", "10.0.0.1:22000"));
        assertThat(environment.interpolate("${NOMAD_PORT_my-db}")).isEqualTo("5432");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${node.unique.name}.${node.datacenter}.${node.region} | elm.dc1.global
            ${attr.kernel.name} ${meta.rack}                      | linux r1
            ${env["NOMAD_PORT_http"]} ${ meta["rack"] }           | 8080 r1
            ${URL}                                                | http://example.test:8080
            ${meta.sly} ${SLY}                                    | ${node.datacenter} ${node.datacenter}
            ${UNSET} ${HOST:-x} $HOST ${1} ${                     | ${UNSET} ${HOST:-x} $HOST ${1} ${
            ${UNSET:-${HOST}}                                     | ${UNSET:-example.test}
            ${PRICE}                                              | $1\\
            """)
    void interpolationMakesOnePassAndLeavesWhatItDoesNotKnow(String text, String expected) {
        var env = Map.of(
                "HOST",
                "example.test",
                "URL",
                "http://${HOST}:${NOMAD_PORT_http}",
                "SLY",
                "${meta.sly}",
                "PRICE",
                "$1\\");

        assertThat(environment(Samples.task().withEnv(env), it -> it).interpolate(text))
                .isEqualTo(expected);
    }

    @Test
    void theNamesInEnvAreTheUsers() {
        var env =
                Map.of("Logging:Level", "debug", "cache-size", "1", "cache_size", "2", "größe", "3", "NOMAD_x-y", "4");

        TaskEnvironment environment =
                environment(Samples.task().withEnv(env), it -> it).with(Map.of("a/b", "5"));

        assertThat(environment.variables())
                .containsAllEntriesOf(env)
                .containsEntry("a/b", "5")
                .doesNotContainKey("Logging_Level");
        assertThat(environment.interpolate("${cache-size}${cache_size}${NOMAD_x-y}${env[\"Logging:Level\"]}"))
                .isEqualTo("124debug");
    }

    @Test
    void aConfigTreeIsInterpolatedThroughout() {
        Map<String, Object> config = Map.of(
                "labels", List.of(Map.of("${meta.rack}", "${NOMAD_DC}")), "args", List.of("$${NOMAD_DC}", 7, true));

        assertThat(environment(Samples.task(), it -> it).interpolateConfig(config))
                .isEqualTo(Map.of("labels", List.of(Map.of("r1", "dc1")), "args", List.of("${NOMAD_DC}", 7, true)));
    }

    private static TaskEnvironment environment(Task task, UnaryOperator<Allocation> change) {
        Workload it = Samples.with(Samples.workload(Samples.group(task)), change);
        return TaskEnvironment.of(it.job(), it.allocation(), it.node(), task, TaskFolders.ISOLATED);
    }
}
