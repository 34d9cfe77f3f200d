package dev.caravan.agent.mesh.relay;

import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A relay socket is one listening socket of the Consul relay. Any thread may use it. */
public final class RelaySocket implements AutoCloseable {
    private static final Duration QUIET = Duration.ofMinutes(1);

    final ServerSocketChannel channel;
    final ConsulPort target;
    /** Only the relay's thread uses this set. */
    final Set<RelayedConnection> connections = new HashSet<>();

    final AtomicLong sent = new AtomicLong();
    final AtomicLong received = new AtomicLong();

    private final ConsulRelay relay;
    private final Consumer<RelayFailure> onFailure;
    private final Map<RelayFailure.Kind, Long> toldAt = new EnumMap<>(RelayFailure.Kind.class);
    private volatile @Nullable RelayFailure failure;

    RelaySocket(ConsulRelay relay, ServerSocketChannel channel, ConsulPort target, Consumer<RelayFailure> onFailure) {
        this.relay = relay;
        this.channel = channel;
        this.target = target;
        this.onFailure = onFailure;
    }

    /** Returns the bytes sent to Consul so far. */
    public long sent() {
        return sent.get();
    }

    /** Returns the bytes received from Consul so far. */
    public long received() {
        return received.get();
    }

    /** Returns the last failure, unless Consul has answered a connection since. */
    public Optional<RelayFailure> failure() {
        return Optional.ofNullable(failure);
    }

    /** Ends the connections, so that their clients make new ones. */
    public void disconnect() {
        relay.submit(this::closeLinks);
    }

    @Override
    public void close() {
        relay.submit(this::closeNow);
    }

    void closeNow() {
        RelayedConnection.closeQuietly(channel);
        closeLinks();
    }

    void answered() {
        failure = null;
    }

    /** Each kind of failure is passed on at most once a minute. */
    void reportFailure(RelayFailure latest) {
        failure = latest;
        long now = System.nanoTime();
        Long last = toldAt.get(latest.kind());
        if (last == null || now - last > QUIET.toNanos()) {
            toldAt.put(latest.kind(), now);
            onFailure.accept(latest);
        }
    }

    private void closeLinks() {
        List.copyOf(connections).forEach(RelayedConnection::close);
    }
}
