package dev.caravan.agent.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ListeningPortsTest {
    @Test
    void onlyPortsThatNothingListensOnAreMissing() throws Exception {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        try (var listeners = new ListeningPorts();
                var dualStack = new ServerSocket(0, 1, loopback);
                var v4 =
                        ServerSocketChannel.open(StandardProtocolFamily.INET).bind(new InetSocketAddress(loopback, 0));
                var client = new Socket(loopback, dualStack.getLocalPort())) {
            var ports = List.of(dualStack.getLocalPort(), v4.socket().getLocalPort(), client.getLocalPort());

            assertThat(listeners.missing(ports, Optional.empty())).containsExactly(client.getLocalPort());
        }
    }
}
