package dev.caravan.agent.docker;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An engine exchange is one HTTP request on a connection of its own. The JDK's client can use neither a Unix socket nor
 * an upgraded connection.
 */
final class EngineExchange implements AutoCloseable {
    record Body(String type, long length, InputStream bytes) {
        static Body json(byte[] bytes) {
            return new Body("application/json", bytes.length, new ByteArrayInputStream(bytes));
        }
    }

    private static final int LONGEST_LINE = 16 * 1024;

    private final SocketChannel channel;
    private final InputStream in;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final @Nullable Future<?> deadline;
    private int status;

    /** @param limit for the whole exchange; zero for none */
    EngineExchange(SocketAddress address, Duration limit) throws IOException {
        channel = SocketChannel.open(address);
        in = new BufferedInputStream(Channels.newInputStream(channel), 2048);
        deadline = limit.isZero()
                ? null
                : ForkJoinPool.commonPool().schedule(this::hangUp, limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Sends the request, and reads the answer's head. */
    void ask(String method, String path, Map<String, String> more, Body body) throws IOException {
        var head = new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: docker\r\n");
        head.append("Content-Type: ")
                .append(body.type())
                .append("\r\nContent-Length: ")
                .append(body.length())
                .append("\r\n");
        head.append(more.containsKey("Upgrade") ? "Connection: Upgrade\r\n" : "Connection: close\r\n");
        more.forEach(
                (name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        OutputStream out = Channels.newOutputStream(channel);
        out.write((head + "\r\n").getBytes(StandardCharsets.UTF_8));
        try {
            body.bytes().transferTo(out);
        } catch (IOException refusedEarly) {
            // The engine can answer before it has read the whole of a bad archive, and its answer says more.
            channel.shutdownOutput();
        }
        String first = line();
        if (!first.matches("HTTP/1\\.\\d \\d{3}.*")) {
            throw new IOException("the answer is not HTTP");
        }
        status = Integer.parseInt(first, 9, 12, 10);
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] parts = line.split(":", 2);
            headers.put(parts[0], parts[parts.length - 1].strip());
        }
    }

    int status() {
        return status;
    }

    String header(String name) {
        return headers.getOrDefault(name, "");
    }

    InputStream body() {
        return header("Transfer-Encoding").equalsIgnoreCase("chunked") ? new Chunks() : in;
    }

    /** The sending side of an upgraded connection. Closing it leaves the other side open. */
    OutputStream upstream() {
        OutputStream out = Channels.newOutputStream(channel);
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                out.write(one);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                out.write(bytes, from, length);
            }

            @Override
            public void close() throws IOException {
                channel.shutdownOutput();
            }
        };
    }

    @Override
    public void close() {
        if (deadline != null) {
            deadline.cancel(false);
        }
        hangUp();
    }

    private void hangUp() {
        try {
            channel.close();
        } catch (IOException alreadyBroken) {
            return;
        }
    }

    private String line() throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0 || line.size() > LONGEST_LINE) {
                throw new EOFException("the answer was cut short");
            }
            line.write(next);
        }
        return line.toString(StandardCharsets.ISO_8859_1).strip();
    }

    private final class Chunks extends InputStream {
        private long left;
        private boolean ended;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            if (length == 0) {
                return 0;
            }
            while (left == 0 && !ended) {
                String size = line().replaceFirst(";.*", "");
                // An empty line ends the chunk before.
                if (!size.isEmpty()) {
                    left = Long.parseLong(size, 16);
                    ended = left == 0;
                }
            }
            if (ended) {
                return -1;
            }
            int count = in.read(into, from, (int) Math.min(length, left));
            if (count < 0) {
                throw new EOFException("the answer was cut short");
            }
            left -= count;
            return count;
        }
    }
}
