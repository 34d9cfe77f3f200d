package dev.caravan.agent.docker;

import dev.caravan.agent.Needs;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands between a driver and the real engine. It notes the requests, and can lose a reply. */
public final class EngineRelay implements AutoCloseable {
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Path socket;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AtomicBoolean lost = new AtomicBoolean();
    private volatile CompletableFuture<Boolean> thawed = CompletableFuture.completedFuture(true);
    private volatile String doomed = "no request";

    public EngineRelay(Path socket) throws IOException {
        this.socket = socket;
        server.bind(UnixDomainSocketAddress.of(socket));
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    SocketChannel client = server.accept();
                    Thread.startVirtualThread(() -> serve(client));
                }
            } catch (IOException closed) {
                return;
            }
        });
    }

    public EngineClient engine() {
        return new EngineClient(URI.create("unix://" + socket));
    }

    /** The engine does what it is asked, and the caller hears only a hang-up. */
    void loseNextReplyTo(String path) {
        doomed = path;
    }

    /** From now on connections are taken and never served, as by an engine that has had a SIGSTOP. */
    public void freeze() {
        thawed = new CompletableFuture<>();
    }

    public void thaw() {
        thawed.complete(true);
    }

    boolean lost() {
        return lost.get();
    }

    /** The first line of each. */
    List<String> requests() {
        return requests;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void serve(SocketChannel client) {
        thawed.join();
        try (client;
                var engine = SocketChannel.open(UnixDomainSocketAddress.of(Needs.DOCKER.getPath()))) {
            var start = ByteBuffer.allocate(4096);
            client.read(start);
            String request = new String(start.array(), StandardCharsets.ISO_8859_1).split("\r", 2)[0];
            requests.add(request);
            engine.write(start.flip());
            Thread.startVirtualThread(() -> forward(client, engine));
            boolean lose = request.contains(doomed) && lost.compareAndSet(false, true);
            Channels.newInputStream(engine)
                    .transferTo(lose ? OutputStream.nullOutputStream() : Channels.newOutputStream(client));
        } catch (IOException hungUp) {
            return;
        }
    }

    private static void forward(SocketChannel client, SocketChannel engine) {
        try (engine) {
            Channels.newInputStream(client).transferTo(Channels.newOutputStream(engine));
        } catch (IOException hungUp) {
            return;
        }
    }
}
