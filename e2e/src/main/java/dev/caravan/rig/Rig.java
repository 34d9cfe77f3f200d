package dev.caravan.rig;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PartPort;
import dev.caravan.cli.cluster.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A rig is a control plane on this host, and agents that reach it from network namespaces of their own. */
public final class Rig {
    public static final String HOST = "10.98.0.1";
    public static final String BRIDGE = "rig";

    private final LocalCluster cluster;

    public Rig(Path folder, Path logs, Map<PartPort, Integer> fixedPorts) throws IOException {
        cluster = new LocalCluster(new ClusterSpec(CaravanInstallation.current(), folder, logs, fixedPorts, null));
    }

    public static List<Part> parts(Role role, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(n -> new Part(role, n)).toList();
    }

    /** An agent's link to the bridge has the same name as its namespace. */
    public static String link(Part agent) {
        return "node-" + agent.number();
    }

    /** Each agent has an address of its own on the bridge. */
    public static String address(Part part) {
        return part.role() == Role.NODE_AGENT ? "10.98.0.1" + part.number() : "127.0.0.1";
    }

    public LocalCluster cluster() {
        return cluster;
    }

    /** Makes the network, and configures the agents, Kafka and Consul for it. It starts nothing. */
    public void connect(List<Part> agents, Map<String, String> agentSettings) throws IOException, InterruptedException {
        Shell.run("ip link add %1$s type bridge; ip address add %2$s/24 dev %1$s; ip link set %1$s up"
                .formatted(BRIDGE, HOST));
        int kafka = cluster.port(Part.KAFKA);
        cluster.configure(
                Part.KAFKA,
                Map.of(
                        "listeners",
                        "PLAINTEXT://:%d,CONTROLLER://127.0.0.1:%d"
                                .formatted(kafka, cluster.port(new PartPort(Part.KAFKA, "controller"))),
                        "advertised.listeners",
                        "PLAINTEXT://" + HOST + ":" + kafka));
        Files.writeString(cluster.spec().folder().resolve("consul.hcl"), "client_addr = \"127.0.0.1 " + HOST + "\"");
        var settings = new HashMap<>(agentSettings);
        settings.put("quarkus.http.host", "0.0.0.0");
        settings.put("kafka.bootstrap.servers", HOST + ":" + kafka);
        settings.put("caravan.api-url", "http://" + HOST + ":" + ClusterSpec.NOMAD_PORT);
        settings.put("caravan.node.consul.url", "http://" + HOST + ":" + ClusterSpec.CONSUL_PORT);
        settings.put("caravan.node.network-interface", "eth0");
        settings.put("caravan.node.cpu-total-mhz", "100000");
        for (Part agent : agents) {
            Shell.run("""
                    ip netns add %1$s
                    ip link add %1$s type veth peer name eth0 netns %1$s
                    ip link set %1$s master %2$s up
                    ip -n %1$s address add %3$s/24 dev eth0
                    ip -n %1$s link set eth0 up
                    ip -n %1$s link set lo up
                    """.formatted(link(agent), BRIDGE, address(agent)));
            cluster.wrap(agent, "nsenter", "--net=/run/netns/" + link(agent));
            cluster.configure(agent, settings);
        }
    }
}
