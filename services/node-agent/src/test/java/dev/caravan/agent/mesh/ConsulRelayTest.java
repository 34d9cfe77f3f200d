package dev.caravan.agent.mesh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.mesh.relay.ConsulRelay;
import dev.caravan.agent.mesh.relay.RelayFailure;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The relay's bytes, ends and limits. */
@Timeout(60)
class ConsulRelayTest {
    private static final int ANY_NUMBER = Integer.MAX_VALUE;

    @TempDir
    Path folder;

    private ServerSocket server;
    private InetSocketAddress address;

    @BeforeEach
    void listen() throws IOException {
        server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        address = (InetSocketAddress) server.getLocalSocketAddress();
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void aClientThatHasFinishedStillGetsAllOfItsAnswer() throws Exception {
        byte[] much = new byte[8 << 20];
        new Random(1).nextBytes(much);
        try (var relay = new TestRelay(folder, address, ANY_NUMBER);
                var client = SocketChannel.open(relay.open().address());
                Socket far = server.accept()) {
            Thread.startVirtualThread(new FutureTask<>(() -> {
                far.getOutputStream().write(far.getInputStream().readAllBytes());
                far.shutdownOutput();
                return true;
            }));
            Channels.newOutputStream(client).write(much);
            client.shutdownOutput();

            assertThat(Channels.newInputStream(client).readAllBytes()).isEqualTo(much);
            TestNode.eventually(() -> relay.target.connections() == 0, () -> "the connection stays open");
        }
    }

    @Test
    void aClientThatReadsNothingHoldsUpNoOther() throws Exception {
        try (var relay = new TestRelay(folder, address, ANY_NUMBER)) {
            TestRelay.Way deaf = relay.open();
            try (var _ = SocketChannel.open(deaf.address());
                    Socket flood = server.accept();
                    var other = SocketChannel.open(relay.open().address());
                    Socket far = server.accept()) {
                Thread.startVirtualThread(new FutureTask<>(() -> {
                    flood.getOutputStream().write(new byte[32 << 20]);
                    return true;
                }));
                TestNode.eventually(() -> deaf.outlet().received() > 100_000, () -> "no flood");

                far.getOutputStream().write('!');
                assertThat(Channels.newInputStream(other).read()).isEqualTo('!');
                assertThat(deaf.outlet().received())
                        .as("what the relay took in")
                        .isLessThan(4 << 20);
            }
        }
    }

    @Test
    void connectionsBeyondTheLimitWaitTheirTurnAndTheLimitIsNamed() throws Exception {
        try (var relay = new TestRelay(folder, address, 1)) {
            TestRelay.Way way = relay.open();
            try (var first = SocketChannel.open(way.address());
                    Socket far = server.accept();
                    var second = SocketChannel.open(way.address())) {
                second.write(ByteBuffer.wrap(new byte[] {'2'}));
                awaitTrouble(relay, "limits.http_max_conns_per_client");
                assertThat(relay.target.connections()).isOne();

                first.shutdownOutput();
                far.shutdownOutput();
                try (Socket next = server.accept()) {
                    assertThat(next.getInputStream().read()).isEqualTo('2');
                }
            }
        }
    }

    @Test
    void aWaitForACertificateIsShortenedAndCountsAfterItsProxyHasGone() throws Exception {
        String rest = "index=7 HTTP/1.1\r\nHost: localhost\r\n\r\n";
        try (var relay = new TestRelay(folder, address, 1)) {
            TestRelay.Way way = relay.open();
            try (var proxy = SocketChannel.open(way.address());
                    Socket far = server.accept()) {
                proxy.write(UTF_8.encode("GET /v1/agent/connect/ca/leaf/web?" + rest));
                String shortened = "GET /v1/agent/connect/ca/leaf/web?wait=10s&" + rest;
                assertThat(far.getInputStream().readNBytes(shortened.length()))
                        .asString(UTF_8)
                        .isEqualTo(shortened);

                way.outlet().close();
                TestNode.eventually(() -> relay.target.connections() == 0, () -> "the connection stays open");
                try (var _ = SocketChannel.open(relay.open().address())) {
                    awaitTrouble(relay, "are held back");
                }
            }
        }
    }

    @Test
    void consulsOwnRefusalNamesItsLimit() throws Exception {
        var crowd = new ArrayList<Socket>();
        try (var consul = new TestConsul(folder, "limits { http_max_conns_per_client = 5 }");
                var relay = new TestRelay(folder, consul.http, 4)) {
            for (int i = 0; i < 5; i++) {
                crowd.add(new Socket(consul.http.getAddress(), consul.http.getPort()));
            }
            try (var _ = SocketChannel.open(relay.open().address())) {
                awaitTrouble(relay, "limits.http_max_conns_per_client");
            }
        } finally {
            for (Socket each : crowd) {
                each.close();
            }
        }
    }

    @Test
    void aQueryThatConsulHeldAndThenDroppedIsNotBlamedOnItsLimit() throws Exception {
        try (var relay = new TestRelay(folder, address, 4);
                var client = SocketChannel.open(relay.open().address())) {
            try (var _ = server.accept()) {
                Thread.sleep(2100);
            }
            assertThat(Channels.newInputStream(client).read()).isEqualTo(-1);
            assertThat(relay.troubles).extracting(RelayFailure::kind).containsExactly(RelayFailure.Kind.UNREACHABLE);
        }
    }

    @Test
    void anAbsentConsulEndsTheClientsConnection() throws Exception {
        try (var relay = new TestRelay(
                        folder, new InetSocketAddress(address.getAddress(), Jobs.freePort()), ANY_NUMBER);
                var client = SocketChannel.open(relay.open().address())) {
            assertThat(Channels.newInputStream(client).read()).isEqualTo(-1);
            awaitTrouble(relay, "cannot be reached");
        }
    }

    @Test
    void aLackOfFileDescriptorsIsNamedAndOutlived() throws Exception {
        Process starved = new ProcessBuilder(
                        "prlimit",
                        "--nofile=600:600",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classFolders(),
                        Starved.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        try (InputStream output = starved.getInputStream()) {
            assertThat(new String(output.readAllBytes(), UTF_8))
                    .contains("run out of file descriptors", "carried afterwards");
        } finally {
            starved.destroyForcibly();
        }
    }

    /** Uses up its process's descriptors, and then gives them back. */
    static final class Starved {
        private Starved() {}

        static void main(String[] arguments) throws Exception {
            try (var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                    var relay = new TestRelay(
                            Path.of(arguments[0]), (InetSocketAddress) server.getLocalSocketAddress(), 9);
                    var client = SocketChannel.open(StandardProtocolFamily.UNIX)) {
                TestRelay.Way way = relay.open();
                // Loading a class from a folder takes a descriptor. From a jar, as in the agent, it does not.
                Class.forName("dev.caravan.agent.mesh.relay.RelayedConnection");
                var _ = RelayFailure.of(new IOException(), relay.target);
                List<InputStream> hoard = hoard();
                client.connect(way.address());
                while (relay.troubles.isEmpty()) {
                    Thread.sleep(10);
                }
                for (InputStream each : hoard) {
                    each.close();
                }
                System.out.println(relay.troubles);
                server.accept().close();
                System.out.println("carried afterwards");
            }
        }

        private static List<InputStream> hoard() {
            var hoard = new ArrayList<InputStream>();
            try {
                while (true) {
                    hoard.add(new FileInputStream("/dev/null"));
                }
            } catch (IOException noMore) {
                return hoard;
            }
        }
    }

    private static String classFolders() {
        return Stream.of(ConsulRelay.class, Starved.class)
                .map(type ->
                        type.getProtectionDomain().getCodeSource().getLocation().getPath())
                .collect(Collectors.joining(":"));
    }

    private static void awaitTrouble(TestRelay relay, String words) {
        TestNode.eventually(() -> relay.troubles.toString().contains(words), relay.troubles::toString);
    }
}
