package dev.caravan.agent.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.Needs;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.linux.LinuxPlatform;
import dev.caravan.agent.linux.ProcessConfigs;
import dev.caravan.agent.network.GroupNetworks.Joined;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real packets through the bridge's rules. It needs no Docker, but has the tag of the tests that CI runs in a sandbox. */
@Tag("docker")
@Timeout(120)
class BridgeFirewallTest {
    /** The bridge's own addresses serve as the node's. */
    private static final String NODE = "172.26.98.1";

    private static final String NODE_V6 = "fd00:ca:98::1";
    private static final String LOOPBACK = "127.0.0.1";
    private static final int OUTER = 14_080;
    private static final int INNER = 8080;
    private static final int PATIENCE_MILLIS = 10_000;

    @TempDir
    Path data;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private LinuxPlatform platform;
    private GroupNetworks networks;

    @BeforeAll
    static void needsAMachineToChange() {
        Needs.throwawayMachine();
    }

    @BeforeEach
    void start() throws IOException {
        platform = new LinuxPlatform(data.resolve("run"), ProcessConfigs.defaults(true));
        networks = newAgent();
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
        for (AllocId each : networks.owners()) {
            networks.remove(each);
        }
        platform.close();
    }

    @Test
    void aPortAnswersTheNodeANeighbourAndItsOwnGroupInBothFamilies() throws Exception {
        Joined group = join(newId(), NODE, NODE_V6);
        Joined neighbour = join(newId());
        ServerSocket server = in(group, () -> new ServerSocket(INNER));
        awaitUsable(NODE_V6);

        for (String address : List.of(NODE, NODE_V6)) {
            assertCarries(Socket::new, address, server);
            assertCarries(() -> in(neighbour, BridgeFirewallTest::socket), address, server);
            assertCarries(() -> in(group, BridgeFirewallTest::socket), address, server);
        }
        assertThatThrownBy(() -> new Socket(InetAddress.ofLiteral(LOOPBACK), OUTER).close())
                .hasMessageContaining("refused");
    }

    @Test
    void aClientFromElsewhereKeepsItsAddress() throws Exception {
        Files.writeString(
                Files.createDirectory(data.resolve("cni")).resolve("far.conf"), """
                {"cniVersion": "0.4.0", "name": "far", "type": "ptp", "ipam": {"type": "host-local",
                 "subnet": "172.26.99.0/24", "routes": [{"dst": "0.0.0.0/0"}], "dataDir": "%s"}}""".formatted(data.resolve("leases")));
        Joined far =
                networks.make(new GroupNetworks.Request(newId(), "cni/far", "", Map.of(), List.of(), false), _ -> {});
        ServerSocket server = in(join(newId(), NODE), () -> new ServerSocket(INNER));

        InetAddress seen = assertCarries(() -> in(far, BridgeFirewallTest::socket), NODE, server);

        assertThat(seen).isEqualTo(far.status().address().value());
    }

    @Test
    void aPortOnLoopbackAnswersWithoutOpeningTheNodesLoopbackToGroups() throws Exception {
        Joined group = join(newId(), LOOPBACK);
        assertCarries(Socket::new, LOOPBACK, in(group, () -> new ServerSocket(INNER)));

        run(
                "nsenter",
                "--net=" + group.network().namespace(),
                "sh",
                "-ec",
                "ip addr flush dev lo; echo 1 >/proc/sys/net/ipv4/conf/eth0/route_localnet");
        try (var nodes = new DatagramSocket(0)) {
            DatagramSocket sender = in(group, DatagramSocket::new);
            sender.send(new DatagramPacket(
                    new byte[1], 1, new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), nodes.getLocalPort())));
            sender.send(new DatagramPacket(new byte[2], 2, new InetSocketAddress(NODE, nodes.getLocalPort())));
            var first = new DatagramPacket(new byte[2], 2);
            nodes.setSoTimeout(PATIENCE_MILLIS);
            nodes.receive(first);
            assertThat(first.getLength()).as("only the second arrives").isEqualTo(2);
        }
    }

    @Test
    void aSteadyUdpSenderFollowsThePortFromOwnerToOwner() throws Exception {
        join(newId());
        awaitUsable(NODE_V6);
        for (String address : List.of(NODE, NODE_V6)) {
            try (var sender = new DatagramSocket();
                    var nodes = new DatagramSocket(OUTER)) {
                assertArrives(sender, address, nodes);
                for (int owners = 0; owners < 2; owners++) {
                    AllocId owner = newId();
                    assertArrives(sender, address, in(join(owner, address), () -> new DatagramSocket(INNER)));
                    networks.remove(owner);
                    assertArrives(sender, address, nodes);
                }
            }
        }
    }

    @Test
    void aNewAgentRemovesTheRulesOfANetworkThatWasNeverFinished() throws Exception {
        AllocId id = newId();
        join(id, NODE, NODE_V6);
        assertThat(rules()).contains(id.value(), NODE + "/32", NODE_V6 + "/128");
        Path saved = data.resolve("networks/" + id + ".json");
        Files.writeString(saved, Files.readString(saved).replaceFirst("\"Result\":.*", "\"Result\":null}"));

        GroupNetworks next = newAgent();
        assertThat(next.find(id, _ -> {})).isEmpty();
        next.remove(id);

        assertThat(rules()).doesNotContain(id.value(), "--dport " + OUTER);
    }

    @Test
    void rulesThatSomeoneRemovedReturnOnceAndLeaveNoChainBehind() throws Exception {
        AllocId unlinked = newId();
        join(unlinked, LOOPBACK);
        run("iptables", "-w", "-t", "nat", "-F", BridgeRules.PORTS);
        networks.remove(unlinked);
        assertThat(rules()).doesNotContain("--dport " + OUTER);

        ServerSocket server = in(join(newId(), NODE), () -> new ServerSocket(INNER));
        List<String> whole = rules().lines().toList();
        run("sh", "-c", "iptables -w -t nat -D OUTPUT -m addrtype --dst-type LOCAL -j " + BridgeRules.PORTS);
        join(newId());

        assertThat(rules().lines()).containsExactlyInAnyOrderElementsOf(whole);
        assertCarries(Socket::new, NODE, server);
    }

    private GroupNetworks newAgent() throws IOException {
        var settings = new NetworkSettings(
                List.of(Path.of("/opt/cni/bin"), Path.of("/usr/lib/cni")),
                data.resolve("cni"),
                "caravan-rules",
                List.of(IpRange.parse("172.26.98.0/24"), IpRange.parse("fd00:ca:98::/64")),
                true,
                Path.of("/run/netns"),
                data.resolve("leases"));
        return new GroupNetworks(platform, new NoContainers(), settings, data.resolve("networks"));
    }

    private Joined join(AllocId id, String... hostAddresses) throws Exception {
        List<AllocatedPort> ports = Stream.of(hostAddresses)
                .map(address -> new AllocatedPort("http", OUTER, INNER, IpAddress.of(address), "default"))
                .toList();
        return networks.make(new GroupNetworks.Request(id, "bridge", "", Map.of(), ports, false), _ -> {});
    }

    /** A socket stays in the namespace of the thread that made it. */
    private <T extends AutoCloseable> T in(Joined group, Callable<T> open) throws Exception {
        var task = new FutureTask<>(() -> {
            Libc.enter(group.network().namespace());
            return open.call();
        });
        Thread.ofPlatform().start(task);
        opened.add(task.get());
        return task.get();
    }

    /** Binding makes it at once. */
    private static Socket socket() throws IOException {
        var socket = new Socket();
        socket.bind(null);
        return socket;
    }

    /** Returns the client's address as the server sees it. */
    private static InetAddress assertCarries(Callable<Socket> from, String to, ServerSocket server) throws Exception {
        server.setSoTimeout(PATIENCE_MILLIS);
        try (Socket client = from.call()) {
            client.connect(new InetSocketAddress(to, OUTER), PATIENCE_MILLIS);
            try (Socket accepted = server.accept()) {
                accepted.getOutputStream().write('!');
                assertThat(client.getInputStream().read()).isEqualTo('!');
                return accepted.getInetAddress();
            }
        }
    }

    private static void assertArrives(DatagramSocket sender, String to, DatagramSocket receiver) throws IOException {
        byte[] word = UUID.randomUUID().toString().getBytes(UTF_8);
        var received = new DatagramPacket(new byte[word.length], word.length);
        sender.send(new DatagramPacket(word, word.length, new InetSocketAddress(to, OUTER)));
        receiver.setSoTimeout(PATIENCE_MILLIS);
        receiver.receive(received);
        assertThat(received.getData()).isEqualTo(word);
    }

    /** A new IPv6 address cannot be used until the kernel has found no duplicate of it. */
    private static void awaitUsable(String address) {
        TestNode.eventually(
                () -> {
                    try (var _ = new ServerSocket(0, 1, InetAddress.ofLiteral(address))) {
                        return true;
                    } catch (IOException tentative) {
                        return false;
                    }
                },
                () -> address + " stays tentative");
    }

    private static String rules() throws Exception {
        return run("sh", "-ec", "for it in iptables ip6tables; do $it -w -S; $it -w -t nat -S; done");
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static AllocId newId() {
        return new AllocId(UUID.randomUUID().toString());
    }

    private static final class NoContainers implements NamespaceHolders {
        @Override
        public Holder hold(AllocId allocation, String hostname, Consumer<String> progress) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<Holder> holderOf(AllocId allocation) {
            return Optional.empty();
        }

        @Override
        public CompletableFuture<?> lossOf(Holder holder) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void release(AllocId allocation) {
            throw new UnsupportedOperationException();
        }
    }
}
