package dev.caravan.simulated;

import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.AgentEndpoint;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Simulated nodes register through the route that agents use, and then do nothing, not even send heartbeats. */
public final class SimulatedNodes {
    private static final int AT_ONCE = 32;

    private SimulatedNodes() {}

    /** Takes job-api's address, the number of nodes, and the file that holds the join token. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        register(URI.create(args[0]), Integer.parseInt(args[1]), Files.readString(Path.of(args[2])));
    }

    public static void register(URI jobApi, int count) throws InterruptedException, ExecutionException {
        register(jobApi, count, "");
    }

    private static void register(URI jobApi, int count, String token) throws InterruptedException, ExecutionException {
        try (var api = new JobApiClient(jobApi, token);
                ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE)) {
            List<Future<NodeRegistration.Accepted>> answers = IntStream.range(0, count)
                    .mapToObj(number -> threads.submit(() -> api.register(registration(number))))
                    .toList();
            for (Future<?> answer : answers) {
                answer.get();
            }
        }
    }

    /** Registers one node whose agent is whatever listens on a port of this machine. */
    public static NodeId registerWithAgent(URI jobApi, int port) throws IOException, InterruptedException {
        Node node = node(0);
        var agent = new AgentEndpoint(
                URI.create("http://127.0.0.1:" + port), UUID.randomUUID().toString());
        try (var api = new JobApiClient(jobApi, "")) {
            api.register(new NodeRegistration(node, UUID.randomUUID().toString(), "simulated", 0, agent));
        }
        return node.id();
    }

    private static NodeRegistration registration(int number) {
        return new NodeRegistration(node(number), UUID.randomUUID().toString(), "simulated", 0, null);
    }

    private static Node node(int number) {
        String name = "sim-" + number;
        var address = IpAddress.of("198.18." + number / 250 + "." + (number % 250 + 1));
        var network = new NodeResources.NodeNetwork(
                "host", "eth0", List.of(new NodeResources.HostAddress("default", address, PortRanges.NONE)));
        return Node.described(new NodeId(UUID.randomUUID().toString()))
                .name(name)
                .datacenter("sim" + number % 3)
                .address(address)
                .meta(Map.of("rack", "r" + number % 20))
                .attributes(Map.of(
                        "kernel.name", "linux",
                        "cpu.arch", "amd64",
                        "nomad.version", "1.11.3",
                        "driver.raw_exec", "1",
                        "unique.hostname", name))
                .drivers(Map.of("raw_exec", new DriverInfo(true, true, "Healthy", Map.of())))
                .nodeResources(new NodeResources(
                        new NodeResources.Cpu(32_000, 16),
                        new NodeResources.Memory(65_536),
                        new NodeResources.Disk(500_000),
                        List.of(network),
                        20_000,
                        32_000))
                .build();
    }
}
