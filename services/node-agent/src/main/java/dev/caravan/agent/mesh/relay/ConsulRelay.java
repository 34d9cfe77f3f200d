package dev.caravan.agent.mesh.relay;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * The Consul relay carries all of a node's mesh connections to Consul on one thread, which never blocks on any of them.
 */
public final class ConsulRelay implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ConsulRelay.class.getName());
    private static final Duration TICK = Duration.ofSeconds(1);

    private final Selector selector = Selector.open();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(32 << 10);
    private final Queue<Runnable> orders = new ConcurrentLinkedQueue<>();
    private final Map<RelaySocket, SelectionKey> sockets = new HashMap<>();
    private final Set<ConsulPort> targets = new HashSet<>();
    private volatile boolean closed;

    public ConsulRelay() throws IOException {
        Thread.ofPlatform().name("mesh-relay").daemon().start(this::run);
    }

    /**
     * Takes over a bound socket.
     *
     * @param onFailure runs on the relay's thread, so it must not block
     */
    public RelaySocket serve(ServerSocketChannel socket, ConsulPort target, Consumer<RelayFailure> onFailure)
            throws IOException {
        var relaySocket = new RelaySocket(this, socket, target, onFailure);
        SelectionKey key = socket.configureBlocking(false).register(selector, 0, relaySocket);
        submit(() -> {
            targets.add(target);
            sockets.put(relaySocket, key.interestOps(SelectionKey.OP_ACCEPT));
        });
        return relaySocket;
    }

    @Override
    public void close() {
        closed = true;
        selector.wakeup();
    }

    void submit(Runnable order) {
        orders.add(order);
        selector.wakeup();
    }

    private void run() {
        for (long ticked = System.nanoTime(); !closed; ) {
            try {
                selector.select(this::handle, TICK.toMillis());
                for (Runnable order; (order = orders.poll()) != null; ) {
                    order.run();
                }
                targets.forEach(ConsulRelay::admit);
                long now = System.nanoTime();
                if (now - ticked >= TICK.toNanos()) {
                    ticked = now;
                    tick(now);
                }
            } catch (IOException | RuntimeException e) {
                // Every proxy of the node depends on this thread.
                LOG.log(Level.ERROR, "The relay to Consul met a fault of its own, and goes on", e);
            }
        }
        sockets.keySet().forEach(RelaySocket::closeNow);
        RelayedConnection.closeQuietly(selector);
    }

    private void handle(SelectionKey key) {
        if (!key.isValid()) {
            return;
        }
        if (key.attachment() instanceof RelayedConnection connection) {
            try {
                connection.ready(key, buffer);
            } catch (RuntimeException e) {
                connection.close();
                throw e;
            }
        } else {
            accept((RelaySocket) key.attachment(), key);
        }
    }

    private void accept(RelaySocket relaySocket, SelectionKey key) {
        SocketChannel accepted = null;
        try {
            accepted = relaySocket.channel.accept();
            if (accepted != null) {
                new RelayedConnection(relaySocket, accepted, selector).begin();
            }
        } catch (IOException e) {
            RelayedConnection.closeQuietly(accepted);
            relaySocket.reportFailure(RelayFailure.of(e, relaySocket.target));
            // The connection stays in the queue, and would wake this thread without end. The next tick tries again.
            key.interestOps(0);
        }
    }

    private static void admit(ConsulPort target) {
        while (!target.waiting.isEmpty() && target.hasRoom()) {
            target.waiting.remove().dial();
        }
    }

    private void tick(long now) {
        sockets.values().removeIf(key -> !key.isValid());
        sockets.forEach((relaySocket, key) -> {
            key.interestOps(SelectionKey.OP_ACCEPT);
            List.copyOf(relaySocket.connections).forEach(connection -> connection.checkTime(now));
        });
    }
}
