package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static dev.caravan.agent.Jobs.task;
import static dev.caravan.agent.alloc.ContainerStoriesTest.container;
import static dev.caravan.agent.alloc.ContainerStoriesTest.containersOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Needs;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Group networks, through the real CNI plugins. */
@Tag("docker")
class NetworkStoriesTest extends Story {
    private static final String BRIDGE = """
            network {
              mode     = "bridge"
              hostname = "box-${NOMAD_ALLOC_INDEX}"
              port "http" { to = 8080 }
              dns {
                servers  = ["192.0.2.53"]
                searches = ["example.test"]
              }
            }""";
    private static final String SERVER = "echo hello > local/index.html; busybox httpd -p 8080 -h local; " + LOOP;
    private static final String LOOK =
            "hostname; grep -E '^(nameserver|search)' /etc/resolv.conf; grep box /etc/hosts; busybox wget -qO- http://127.0.0.1:8080/";

    @BeforeEach
    void needsAMachineToChange() throws IOException {
        Needs.throwawayMachine();
        node.address = new IpAddress(NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(it -> it instanceof Inet4Address
                        && !it.isLoopbackAddress()
                        && !it.getHostAddress().startsWith("172."))
                .findFirst()
                .orElse(InetAddress.getLoopbackAddress()));
    }

    @Test
    void allThreeDriversShareTheBridgeAcrossAnAgentRestart() throws Exception {
        AllocId id = ready(service(
                BRIDGE,
                shell("main", SERVER),
                task("isolated", "exec", "", LOOP),
                container("boxed", "", "trap exit TERM; " + LOOP)));
        node.awaitLog(id, "isolated", "ready");
        node.awaitLog(id, "boxed", "ready");
        IpAddress address = node.get(id).networkStatus().address();

        node.killAgent();
        node.startAgent();
        TestNode.eventually(() -> node.handle(id).runs().size() == 3, () -> "not adopted");

        for (String task : List.of("main", "isolated", "boxed")) {
            assertThat(node.exec(id, task, LOOK))
                    .as(task)
                    .isEqualTo("box-0\nnameserver 192.0.2.53\nsearch example.test\n" + address + " box-0\nhello\n0");
        }
        assertThat(isOpen(id)).isTrue();
        node.stop(id);
        node.await(id, ClientStatus.COMPLETE);
        assertThat(containersOf(id)).isEmpty();
        assertReleased(id, address);
    }

    @Test
    void aGroupWithoutContainersNeedsNoDockerAndIsRebuiltAfterAReboot() throws Exception {
        AllocId id = ready(service(BRIDGE, shell("main", SERVER)));
        assertThat(containersOf(id)).isEmpty();

        node.killAgent();
        assertThat(new ProcessBuilder("umount", "/run/netns/" + id).start().waitFor())
                .isZero();
        node.startAgent();

        node.awaitLog(id, "main", "ready\nready\n");
        node.await(
                id,
                _ -> node.task(id, "main").restarts() == 1
                        && node.task(id, "main").state() == TaskState.Phase.RUNNING);
        assertThat(isOpen(id)).isTrue();
        node.stop(id);
        assertReleased(id, node.await(id, ClientStatus.COMPLETE).networkStatus().address());
    }

    @Test
    void aDamagedFileOfANetworkCostsNoTaskAndLeavesNothingBehind() throws Exception {
        AllocId id = ready(service(BRIDGE, shell("main", SERVER)));
        Path file = node.data.resolve("networks/" + id + ".json");
        node.killAgent();
        Files.writeString(file, "{\"cut");

        node.startAgent().await(id, _ -> node.events(id, "main").getLast().startsWith("Note Damaged"));
        TestNode.eventually(() -> !node.handle(id).runs().isEmpty(), () -> "not adopted");

        assertThat(isOpen(id)).isTrue();
        Files.writeString(file, "{}");
        node.stop(id);
        assertReleased(id, node.await(id, ClientStatus.COMPLETE).networkStatus().address());
        assertThat(node.log(id, "main")).isEqualTo("ready\n");
    }

    @Test
    void theAllocationFailsWholeWhenTheHolderOfItsNetworkDies() throws Exception {
        AllocId id = ready(service(BRIDGE, container("main", "", "trap exit TERM; " + LOOP)));

        Needs.docker("kill", "caravan_network_" + id);

        IpAddress address = node.await(id, ClientStatus.FAILED).networkStatus().address();
        assertThat(node.events(id, "main")).anyMatch(it -> it.startsWith("Network Lost"));
        assertThat(containersOf(id)).isEmpty();
        assertReleased(id, address);
    }

    @Test
    void anOperatorsNetworkGetsItsArgumentsAndGivesItsNameServers() throws IOException {
        Files.writeString(Files.createDirectory(node.data.resolve("cni")).resolve("lab.conf"), """
                {"cniVersion": "0.4.0", "name": "lab", "type": "ptp", "dns": {"nameservers": ["192.0.2.1"]},
                 "ipam": {"type": "host-local", "subnet": "172.26.97.0/24", "dataDir": "%s"}}""".formatted(
                        node.data.resolve("leases")));
        String network = "network {\n mode = \"cni/lab\"\n cni { args = { IP = \"%s\" } }\n}";

        AllocId id = ready(
                service(network.formatted("172.26.97.7"), shell("main", "grep nameserver /etc/resolv.conf; " + LOOP)));
        AllocId clash = node.run(service(network.formatted("172.26.97.7"), shell("main", LOOP)));

        assertThat(node.get(id).networkStatus().address()).isEqualTo(IpAddress.of("172.26.97.7"));
        assertThat(node.log(id, "main")).startsWith("nameserver 192.0.2.1\n");
        node.await(clash, ClientStatus.FAILED);
        assertThat(node.events(clash, "main"))
                .anyMatch(it -> it.contains("the CNI plugin ptp failed") && it.contains("172.26.97.7"));
    }

    private void assertReleased(AllocId id, IpAddress address) throws IOException {
        assertThat(Path.of("/run/netns/" + id)).doesNotExist();
        assertThat(node.data.resolve("leases/caravan-test/" + address)).doesNotExist();
        Process rules = new ProcessBuilder("iptables", "-t", "nat", "-S").start();
        assertThat(new String(rules.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("CARAVAN-PORTS")
                .doesNotContain("--dport " + port(id), id.value());
    }

    private boolean isOpen(AllocId id) {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(node.address.value(), port(id)), 2000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private int port(AllocId id) {
        return node.get(id).allocatedResources().shared().ports().getFirst().value();
    }
}
