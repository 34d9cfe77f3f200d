package dev.caravan.agent.mesh;

import dev.caravan.agent.mesh.relay.ConsulPort;
import dev.caravan.agent.mesh.relay.ConsulRelay;
import dev.caravan.agent.mesh.relay.RelayFailure;
import dev.caravan.agent.mesh.relay.RelaySocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A relay to one address, and the troubles that it tells of. */
final class TestRelay implements AutoCloseable {
    record Way(UnixDomainSocketAddress address, RelaySocket outlet) {}

    final ConsulPort target = new ConsulPort("HTTP");
    final List<RelayFailure> troubles = new CopyOnWriteArrayList<>();
    private final ConsulRelay relay = new ConsulRelay();
    private final Path folder;
    private int sockets;

    TestRelay(Path folder, InetSocketAddress to, int limit) throws IOException {
        this.folder = folder;
        target.moveTo(new ConsulPort.Endpoint(to, limit));
    }

    Way open() throws IOException {
        var address = UnixDomainSocketAddress.of(folder.resolve(sockets++ + ".sock"));
        var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        return new Way(address, relay.serve(socket, target, troubles::add));
    }

    @Override
    public void close() {
        relay.close();
    }
}
