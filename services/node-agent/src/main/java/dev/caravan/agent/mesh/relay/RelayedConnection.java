package dev.caravan.agent.mesh.relay;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * A relayed connection is a client's connection and its twin to Consul. It holds bytes only while their receiver is
 * slow, and reads no more until they are gone. Each direction ends by itself.
 */
final class RelayedConnection {
    /** A connection may wait this long for room, or for Consul to accept. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    /** Once one side has finished, the other may be silent this long. */
    private static final Duration HALF_CLOSED = Duration.ofMinutes(1);

    /** Consul turns a connection away as soon as it has accepted it. */
    private static final Duration AT_ONCE = Duration.ofSeconds(2);

    private static final ByteBuffer TOO_MANY =
            ByteBuffer.wrap("HTTP/1.1 429".getBytes(StandardCharsets.US_ASCII)).asReadOnlyBuffer();

    private static final class Side {
        final SocketChannel channel;
        final SelectionKey key;
        /** These are the bytes that this side has not taken yet. */
        @Nullable
        ByteBuffer unsent;

        boolean finished;

        Side(SocketChannel channel, Selector selector, RelayedConnection connection) throws IOException {
            this.channel = channel;
            key = channel.configureBlocking(false).register(selector, 0, connection);
        }
    }

    private final RelaySocket relaySocket;
    private final Selector selector;
    private final Side client;
    private @Nullable Side consul;
    private boolean answered;
    private boolean closed;
    private boolean asking;
    private boolean waiting;
    private long dialledAt;
    private long activeAt = System.nanoTime();

    RelayedConnection(RelaySocket relaySocket, SocketChannel accepted, Selector selector) throws IOException {
        this.relaySocket = relaySocket;
        this.selector = selector;
        client = new Side(accepted, selector, this);
    }

    void begin() {
        relaySocket.connections.add(this);
        relaySocket.target.waiting.add(this);
    }

    /** Connects to Consul. Call it once the port has room. */
    void dial() {
        SocketChannel channel = null;
        try {
            ConsulPort.Endpoint endpoint = relaySocket.target.endpoint();
            if (endpoint == null || endpoint.address().isUnresolved()) {
                throw new IOException(endpoint == null ? "it is off" : "its name does not resolve");
            }
            channel = SocketChannel.open();
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            // A Consul that vanishes without a word is noticed in 25 s.
            channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 10);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 5);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
            Side side = new Side(channel, selector, this);
            consul = side;
            relaySocket.target.open.incrementAndGet();
            dialledAt = System.nanoTime();
            activeAt = dialledAt;
            if (channel.connect(endpoint.address())) {
                listen(side);
            } else {
                side.key.interestOps(SelectionKey.OP_CONNECT);
            }
        } catch (IOException e) {
            closeQuietly(channel);
            fail(RelayFailure.of(e, relaySocket.target));
        }
    }

    /** @param buffer the relay's one, free for any use until this returns */
    void ready(SelectionKey key, ByteBuffer buffer) {
        Side far = Objects.requireNonNull(consul);
        Side side = key.equals(client.key) ? client : far;
        activeAt = System.nanoTime();
        try {
            if (key.isConnectable()) {
                connected(far);
                return;
            }
            if (key.isWritable()) {
                flush(side);
            }
            if (key.isReadable()) {
                carry(side, key.equals(client.key) ? far : client, buffer);
            }
            if (client.finished && far.finished) {
                close();
            } else {
                listen(far);
            }
        } catch (IOException reset) {
            if (!key.equals(client.key)) {
                noteSilence();
            }
            close();
        }
    }

    void checkTime(long now) {
        Side far = consul;
        long idle = now - activeAt;
        if (far == null) {
            relaySocket.reportFailure(RelayFailure.heldBack(relaySocket.target));
            if (idle > CONNECT_TIMEOUT.toNanos()) {
                close();
            }
        } else if (far.channel.isConnectionPending() && idle > CONNECT_TIMEOUT.toNanos()) {
            fail(RelayFailure.of(new IOException("it does not accept connections"), relaySocket.target));
        } else if ((client.finished || far.finished) && idle > HALF_CLOSED.toNanos()) {
            close();
        }
    }

    void close() {
        if (closed) {
            return;
        }
        closed = true;
        relaySocket.connections.remove(this);
        closeQuietly(client.channel);
        if (consul == null) {
            relaySocket.target.waiting.remove(this);
        } else {
            closeQuietly(consul.channel);
            relaySocket.target.open.decrementAndGet();
            if (waiting) {
                relaySocket.target.abandonWait();
            }
        }
    }

    static void closeQuietly(@Nullable Closeable channel) {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException alreadyBroken) {
            return;
        }
    }

    private void connected(Side far) {
        try {
            if (far.channel.finishConnect()) {
                listen(far);
            }
        } catch (IOException e) {
            fail(RelayFailure.of(e, relaySocket.target));
        }
    }

    private void carry(Side from, Side to, ByteBuffer buffer) throws IOException {
        boolean fromConsul = to.equals(client);
        int count = from.channel.read(buffer.clear());
        if (count < 0) {
            if (fromConsul) {
                noteSilence();
            }
            from.finished = true;
            to.channel.shutdownOutput();
            return;
        }
        buffer.flip();
        (fromConsul ? relaySocket.received : relaySocket.sent).addAndGet(count);
        if (fromConsul && !answered) {
            noteAnswer(buffer);
        }
        ByteBuffer bytes = buffer;
        if (!fromConsul && !asking && relaySocket.target.isLimited()) {
            Optional<ByteBuffer> shortened = CertificateWaits.shortened(buffer);
            waiting = shortened.isPresent();
            bytes = shortened.orElse(buffer);
        }
        asking = !fromConsul;
        waiting &= asking;
        to.channel.write(bytes);
        if (bytes.hasRemaining()) {
            to.unsent = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
        }
    }

    private static void flush(Side side) throws IOException {
        ByteBuffer unsent = Objects.requireNonNull(side.unsent);
        side.channel.write(unsent);
        side.unsent = unsent.hasRemaining() ? unsent : null;
    }

    private void listen(Side far) {
        client.key.interestOps(interest(client, far));
        far.key.interestOps(interest(far, client));
    }

    private static int interest(Side side, Side other) {
        return (side.finished || other.unsent != null ? 0 : SelectionKey.OP_READ)
                | (side.unsent == null ? 0 : SelectionKey.OP_WRITE);
    }

    /**
     * Past its limit, an old Consul closes a connection without a word, and a newer one answers 429. A silent end that
     * comes later is that of a blocking query whose Consul has stopped.
     */
    private void noteSilence() {
        waiting = false;
        if (!answered && !client.finished) {
            boolean turnedAway = relaySocket.target.isLimited() && System.nanoTime() - dialledAt < AT_ONCE.toNanos();
            relaySocket.reportFailure(
                    turnedAway
                            ? RelayFailure.closedAtOnce(relaySocket.target)
                            : RelayFailure.unanswered(relaySocket.target));
        }
    }

    private void noteAnswer(ByteBuffer first) {
        answered = true;
        int length = TOO_MANY.remaining();
        if (first.remaining() >= length && first.slice(0, length).equals(TOO_MANY)) {
            relaySocket.reportFailure(RelayFailure.turnedAway(relaySocket.target));
        } else {
            relaySocket.answered();
        }
    }

    private void fail(RelayFailure failure) {
        relaySocket.reportFailure(failure);
        close();
    }
}
