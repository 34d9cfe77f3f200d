package dev.caravan.api.plumbing.admission;

import java.nio.file.Path;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.InetAddress;
import static org.assertj.core.api.Assertions.assertThat;
import java.nio.file.Files;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import java.util.Set;
import java.net.InetSocketAddress;

class SocketOwnersTest {
    @Test
    void aConnectionIsItsUsersUntilItIsClosed() throws IOException {
        int own = (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var listener = new ServerSocket(0, 1, loopback)) {
            var server = new InetSocketAddress(loopback, listener.getLocalPort());
            InetSocketAddress client;
            try (var socket = new Socket(loopback, listener.getLocalPort())) {
                client = new InetSocketAddress(loopback, socket.getLocalPort());
                assertThat(SocketOwners.of(client, server)).hasValue(own);
                assertThat(SocketOwners.fromTables(client, server)).hasValue(own);
                assertThat(LocalOwners.ofThisProcess().made(client, server)).isTrue();
                assertThat(new LocalOwners(Set.of(own + 1)).made(client, server)).isFalse();
            }
            assertThat(SocketOwners.of(client, server)).isEmpty();
            assertThat(SocketOwners.of(server, client)).as("a listener owns no connection").isEmpty();
        }
    }
}
