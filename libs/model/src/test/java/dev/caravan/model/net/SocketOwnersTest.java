package dev.caravan.model.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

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
                assertThat(new LocalOwners(Set.of(own + 1)).made(client, server))
                        .isFalse();
            }
            assertThat(SocketOwners.of(client, server)).isEmpty();
            assertThat(SocketOwners.of(server, client))
                    .as("a listener owns no connection")
                    .isEmpty();
        }
    }
}
