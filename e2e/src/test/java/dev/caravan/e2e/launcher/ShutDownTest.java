package dev.caravan.e2e.launcher;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OwnCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("docker")
class ShutDownTest {
    private static final String JOB = """
            job "mapped" {
              group "main" {
                network {
                  mode = "bridge"
                  port "http" { to = 8080 }
                }
                task "app" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sleep"
                    args    = ["600"]
                  }
                }
              }
            }""";

    @Test
    void aGroupsNamespaceAndPortsGoWithTheClusterAndReturnWithIt() throws Exception {
        assumeTrue(
                Lab.MUST_RUN_ALL,
                "it changes the machine's bridges and firewall, so it runs only with CARAVAN_TEST_ALL=1");
        try (var own = new OwnCluster("shut-down")) {
            LocalCluster cluster = own.cluster();
            cluster.configure(Part.NODE_AGENT, Map.of("caravan.node.docker.endpoint", "unix:///no-docker"));
            cluster.start(Part.ALL, _ -> {});
            var api = new Http(cluster.url(Part.JOB_API));
            api.call("PUT", "/v1/jobs", JOB);
            eventually(() -> assertThat(api.list("/v1/allocations?filter=ClientStatus==running"))
                    .hasSize(1));
            String allocation = api.get("/v1/allocations").at("/0/ID").asText();
            Path namespace = Path.of("/run/netns", allocation);
            assertThat(namespace).exists();
            assertThat(natRules()).contains(allocation);

            cluster.reclaim();
            assertThat(namespace).doesNotExist();
            assertThat(natRules()).doesNotContain(allocation);

            cluster.start(Part.ALL, _ -> {});
            eventually(() -> assertThat(natRules()).contains(allocation));
            assertThat(namespace).exists();
        }
    }

    private static String natRules() throws IOException {
        Process iptables = new ProcessBuilder("/usr/sbin/iptables", "-w", "-t", "nat", "-S").start();
        return new String(iptables.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
