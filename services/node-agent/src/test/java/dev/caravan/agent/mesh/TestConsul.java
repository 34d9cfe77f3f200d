package dev.caravan.agent.mesh;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.model.tls.ServiceTls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Consul agent on free loopback ports. */
public final class TestConsul implements AutoCloseable {
    public static final String MASTER_TOKEN = "00000000-0000-4000-8000-000000000001";
    public static final String ACLS =
            "acl { enabled = true, default_policy = \"deny\", tokens { master = \"%s\", agent = \"%1$s\" } }"
                    .formatted(MASTER_TOKEN);

    final InetSocketAddress http = new InetSocketAddress(InetAddress.getLoopbackAddress(), Jobs.freePort());
    final InetSocketAddress grpc = new InetSocketAddress(InetAddress.getLoopbackAddress(), Jobs.freePort());
    public final URI url = URI.create("http://127.0.0.1:" + http.getPort());
    public final ConsulAgentClient client = new ConsulAgentClient(url, MASTER_TOKEN, ServiceTls.NONE.context());
    private final Process process;

    public TestConsul(Path folder, String... settings) throws IOException {
        var command = new ArrayList<>(List.of("consul", "agent", "-dev", "-bind=127.0.0.1", "-log-level=warn"));
        command.add("-hcl=disable_update_check = true");
        command.add("-hcl=ports { http = %d, grpc = %d, serf_lan = %d, server = %d, serf_wan = -1, dns = -1 }"
                .formatted(http.getPort(), grpc.getPort(), Jobs.freePort(), Jobs.freePort()));
        Stream.of(settings).forEach(setting -> command.add("-hcl=" + setting));
        Path log = folder.resolve("consul.log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        TestNode.eventually(this::isReady, () -> "Consul did not start; see " + log);
    }

    /** A sidecar for the service NAME, whose id is NAME-proxy and whose one upstream is on port 9191. As at a real start, NAME is not registered yet. */
    void registerSidecar(String name, Map<String, Object> config) throws IOException, InterruptedException {
        var upstreams = List.of(Map.of("DestinationName", "ledger", "LocalBindPort", 9191));
        client.put(
                "/v1/agent/service/register",
                Map.of(
                        "ID",
                        name + "-proxy",
                        "Name",
                        name + "-sidecar-proxy",
                        "Kind",
                        "connect-proxy",
                        "Port",
                        21_000,
                        "Proxy",
                        Map.of(
                                "DestinationServiceName",
                                name,
                                "DestinationServiceID",
                                name,
                                "Upstreams",
                                upstreams,
                                "Config",
                                config)));
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        client.close();
        process.destroyForcibly().onExit().join();
    }

    private boolean isReady() throws InterruptedException {
        try {
            return !client.get("/v1/connect/ca/roots").path("Roots").isEmpty()
                    && !client.get("/v1/catalog/nodes").isEmpty();
        } catch (IOException notYet) {
            return false;
        }
    }
}
