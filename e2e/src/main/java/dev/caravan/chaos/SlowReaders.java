package dev.caravan.chaos;

import dev.caravan.cli.cluster.ClusterSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Slow readers ask job-api for streams and long lists, and then take nothing but the status. */
final class SlowReaders {
    private static final List<String> PATHS = List.of(
            "/v1/event/stream?index=1",
            "/v1/event/stream",
            "/v1/allocations?resources=true&pretty",
            "/v1/allocations?index=1000000000&wait=20s");

    private static final int OPEN = 300;
    private static final Duration PACE = Duration.ofMillis(200);

    private final Deque<Socket> open = new ArrayDeque<>();
    private int served;

    void workUntil(BooleanSupplier done) throws IOException, InterruptedException {
        for (int n = 0; !done.getAsBoolean(); n++) {
            open.addLast(ask(PATHS.get(n % PATHS.size())));
            if (open.size() > OPEN) {
                leave(open.removeFirst());
            }
            Thread.sleep(PACE);
        }
        while (!open.isEmpty()) {
            leave(open.removeFirst());
        }
    }

    List<String> broken() {
        return served > 0 ? List.of() : List.of("no slow reader was served, so none was tried");
    }

    @Override
    public String toString() {
        return served + " slow readers";
    }

    private static Socket ask(String path) throws IOException {
        var socket = new Socket();
        socket.setReceiveBufferSize(4096);
        // Another address makes the readers another caller than the users.
        socket.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.2"), 0));
        try {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), ClusterSpec.NOMAD_PORT), 500);
            String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
        } catch (IOException unreachable) {
            socket.close();
        }
        return socket;
    }

    private void leave(Socket socket) {
        String success = "HTTP/1.1 200";
        try (socket) {
            socket.setSoTimeout(1);
            byte[] status = socket.getInputStream().readNBytes(success.length());
            served += new String(status, StandardCharsets.US_ASCII).equals(success) ? 1 : 0;
        } catch (IOException unanswered) {
            // A fault may end any connection, and a blocking query may still wait.
        }
    }
}
