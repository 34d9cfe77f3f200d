package dev.caravan.agent.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.node.Node;
import dev.caravan.workload.env.TaskEnvironment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The small rules around a proxy's start and its recovery. */
class ProxyRulesTest {
    private static final Duration DEADLINE = Duration.ofSeconds(10);
    private static final Job JOB = Jobs.service("""
            network { mode = "bridge" }
            service {
              name = "shop"
              connect {
                sidecar_service {
                  proxy {
                    upstreams {
                      destination_name = "${NOMAD_JOB_NAME}-db"
                      local_bind_port  = 5432
                    }
                  }
                }
              }
            }""", Jobs.shell("main", "true"));

    @Test
    void remediesAlternateWithGrowingPausesAndNoRestartWhileConsulIsAway() {
        List<ProxyRecovery> tries =
                IntStream.range(0, 5).mapToObj(ProxyRecovery::new).toList();

        assertThat(tries)
                .map(it -> it.remedy(true).name())
                .containsExactly("RECONNECT", "RESTART", "RECONNECT", "RESTART", "RECONNECT");
        assertThat(tries).map(it -> it.remedy(false)).containsOnly(ProxyRecovery.Remedy.RECONNECT);
        assertThat(tries).map(it -> it.pause(DEADLINE, 0).toSeconds()).containsExactly(5L, 10L, 20L, 30L, 30L);
        assertThat(new ProxyRecovery(1_000_000).pause(DEADLINE, 1)).hasSeconds(60);
    }

    @Test
    void consulsDefaultLimitAdmits40BuiltInProxies() {
        int limit = new ConsulFacts("1.7.3", true, false, 8502, -1, 200, List.of()).connectionsForTheMesh();
        int each = new BuiltInProxy("consul").httpConnections();
        var admission = new ProxyAdmission(1);

        assertThat(IntStream.range(0, 100).filter(proxy -> admission.reserve(proxy, each, limit)))
                .hasSize(40);
        admission.release(0);
        assertThat(admission.reserve(99, each, limit)).isTrue();
    }

    @Test
    void aProxyThatNeverEndsItsTurnLosesIt() throws InterruptedException {
        var admission = new ProxyAdmission(1);
        var first = admission.awaitStartPermit();
        var _ = admission.awaitStartPermit();

        assertThat(first).isCompletedWithValue(false);
    }

    @Test
    void envoysImageComesFromTheNodeWithConsulsVersionFilledIn() {
        assertThat(imageOn(Map.of())).isEqualTo("docker.io/envoyproxy/envoy:v1.33.2");
        assertThat(imageOn(Map.of("connect.sidecar_image", "mirror/envoy:${NOMAD_envoy_version}")))
                .isEqualTo("mirror/envoy:1.33.2");
    }

    @Test
    void tasksAreToldTheirUpstreams() {
        assertThat(environment(node(Map.of())).variables())
                .containsEntry("NOMAD_UPSTREAM_ADDR_test_db", "127.0.0.1:5432")
                .containsEntry("NOMAD_UPSTREAM_IP_test_db", "127.0.0.1")
                .containsEntry("NOMAD_UPSTREAM_PORT_test_db", "5432");
    }

    private static String imageOn(Map<String, String> meta) {
        Node node = node(meta);
        Task proxy = new Envoy(Optional.empty())
                .rewrite(JOB.taskGroups().getFirst().tasks().getLast(), node);
        return environment(node)
                .with(Map.of("NOMAD_envoy_version", "1.33.2"))
                .interpolate(String.valueOf(proxy.config().get("image")));
    }

    private static TaskEnvironment environment(Node node) {
        return TaskEnvironment.ofGroup(JOB, Jobs.place(JOB, Jobs.LOOPBACK), node);
    }

    private static Node node(Map<String, String> meta) {
        return Node.described(Jobs.NODE)
                .name("elm")
                .datacenter("dc1")
                .address(Jobs.LOOPBACK)
                .meta(meta)
                .build();
    }
}
