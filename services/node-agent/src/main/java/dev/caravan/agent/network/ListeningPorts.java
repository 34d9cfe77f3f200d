package dev.caravan.agent.network;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * This class asks the kernel which TCP ports are listened on in a network namespace, whose loopback nothing outside can
 * dial. It also makes the sockets that can.
 *
 * <p>It asks as {@code ss} does, by sock_diag(7). Reading {@code /proc/net/tcp} walks the table of every connection of
 * the machine, and costs fifty times as much.
 */
public final class ListeningPorts implements AutoCloseable {
    private static final Path AGENTS_NAMESPACE = Path.of("/proc/self/ns/net");
    private static final int SOCK_DIAG_BY_FAMILY = 20;
    private static final int REQUEST_SIZE = 56;
    private static final byte TCP = 6;
    private static final int LISTENING = 1 << 10;
    private static final int LOCAL_PORT_AT = 4;

    /** A namespace is entered by a thread, so this one does nothing else. */
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("listeners").daemon().factory());

    /** @param namespace empty for the host's */
    public List<Integer> missing(List<Integer> ports, Optional<Path> namespace)
            throws IOException, InterruptedException {
        return inside(namespace, () -> missingHere(ports));
    }

    /** A socket stays in the namespace in which it was made. */
    public SocketChannel socketIn(Path namespace) throws IOException, InterruptedException {
        return inside(Optional.of(namespace), () -> SocketChannel.open(StandardProtocolFamily.INET));
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private <T> T inside(Optional<Path> namespace, Callable<T> work) throws IOException, InterruptedException {
        try {
            return thread.submit(() -> namespace.isEmpty() ? work.call() : visit(namespace.get(), work))
                    .get();
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        }
    }

    private static <T> T visit(Path namespace, Callable<T> work) throws Exception {
        Libc.enter(namespace);
        try {
            return work.call();
        } finally {
            // Staying would keep the namespace alive after its allocation.
            Libc.enter(AGENTS_NAMESPACE);
        }
    }

    private static List<Integer> missingHere(List<Integer> ports) throws IOException {
        var missing = new TreeSet<>(ports);
        for (byte family : List.of(Netlink.AF_INET, Netlink.AF_INET6)) {
            var request = ByteBuffer.allocate(REQUEST_SIZE).order(ByteOrder.nativeOrder());
            request.put(family).put(TCP).putInt(4, LISTENING);
            Netlink.SOCK_DIAG.list(
                    SOCK_DIAG_BY_FAMILY,
                    request.array(),
                    row -> missing.remove(Short.toUnsignedInt(row.getShort(LOCAL_PORT_AT))));
        }
        return List.copyOf(missing);
    }
}
