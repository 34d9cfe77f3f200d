package dev.caravan.agent.mesh.relay;

import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A Consul port is where the Consul relay sends connections, with a count of those that are open. */
public final class ConsulPort {
    /** @param limit how many connections the relay may have open at once */
    public record Endpoint(InetSocketAddress address, int limit) {}

    private final String name;
    private volatile @Nullable Endpoint endpoint;

    /** These connections wait for room, oldest first. Like {@code open}, only the relay's thread changes it. */
    final Deque<RelayedConnection> waiting = new ArrayDeque<>();

    final AtomicInteger open = new AtomicInteger();

    /** Until these times Consul may still count waits whose clients have gone. The earliest comes first. */
    private final Deque<Long> abandonedUntil = new ArrayDeque<>();

    /** @param name such as {@code gRPC} */
    public ConsulPort(String name) {
        this.name = name;
    }

    /** Sets where later connections go, or null if the port is off. */
    public void moveTo(@Nullable Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    public int connections() {
        return open.get();
    }

    @Nullable
    Endpoint endpoint() {
        return endpoint;
    }

    boolean isLimited() {
        Endpoint now = endpoint;
        return now != null && now.limit() < Integer.MAX_VALUE;
    }

    void abandonWait() {
        abandonedUntil.add(System.nanoTime() + CertificateWaits.LONGEST.toNanos());
    }

    boolean hasRoom() {
        while (!abandonedUntil.isEmpty() && abandonedUntil.element() - System.nanoTime() < 0) {
            abandonedUntil.remove();
        }
        Endpoint now = endpoint;
        return now == null || open.get() + abandonedUntil.size() < now.limit();
    }

    @Override
    public String toString() {
        return "Consul's " + name + " port";
    }
}
