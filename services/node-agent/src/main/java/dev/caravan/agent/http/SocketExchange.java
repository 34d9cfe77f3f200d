package dev.caravan.agent.http;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParser;
import org.apache.hc.core5.http.impl.io.IdentityInputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.message.BasicHttpResponse;

/**
 * A socket exchange is one HTTP request on a connection of its own. The JDK's client can use neither a Unix socket nor
 * an upgraded connection.
 */
public final class SocketExchange implements AutoCloseable {
    public record Body(String type, long length, InputStream bytes) {
        public static Body json(byte[] bytes) {
            return new Body("application/json", bytes.length, new ByteArrayInputStream(bytes));
        }
    }

    private static final int LONGEST_LINE = 16 * 1024;

    private final SocketChannel channel;
    private final SessionInputBuffer buffer = new SessionInputBufferImpl(512, LONGEST_LINE);
    private final Future<?> deadline;
    private HttpResponse answer = new BasicHttpResponse(HttpStatus.SC_SERVER_ERROR);

    /**
     * Takes over a channel that is not connected yet.
     *
     * @param limit for the whole exchange. Past it, whatever is under way fails with a {@link ClosedChannelException}
     */
    public SocketExchange(SocketChannel channel, Duration limit) {
        this.channel = channel;
        deadline = ForkJoinPool.commonPool().schedule(this::hangUp, limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Connects, sends the request, and reads the answer's head. */
    public void ask(SocketAddress server, String method, String path, Map<String, String> more, Body body)
            throws IOException {
        // This waits too, once a server that has stopped has a full backlog.
        channel.connect(server);
        var head = new StringBuilder("%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: %s\r\nContent-Length: %s\r\n"
                .formatted(method, path, body.type(), body.length()));
        head.append(more.containsKey("Upgrade") ? "Connection: Upgrade\r\n" : "Connection: close\r\n");
        more.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        OutputStream out = Channels.newOutputStream(channel);
        out.write((head + "\r\n").getBytes(StandardCharsets.UTF_8));
        try {
            body.bytes().transferTo(out);
        } catch (IOException refusedEarly) {
            // A server can answer before it has read the whole of a bad archive, and its answer says more.
            channel.shutdownOutput();
        }
        try {
            HttpResponse parsed = new DefaultHttpResponseParser().parse(buffer, Channels.newInputStream(channel));
            if (parsed == null) {
                throw new EOFException("the answer was cut short");
            }
            answer = parsed;
        } catch (HttpException e) {
            throw new IOException("the answer is not HTTP", e);
        }
    }

    /** Lets the rest of the answer take any time, as a stream must. */
    public void liftLimit() {
        deadline.cancel(false);
    }

    public int status() {
        return answer.getCode();
    }

    public String header(String name) {
        return answer.containsHeader(name) ? answer.getFirstHeader(name).getValue() : "";
    }

    public InputStream body() {
        InputStream in = Channels.newInputStream(channel);
        boolean chunked = header("Transfer-Encoding").equalsIgnoreCase("chunked");
        // readNBytes ends with a read of no bytes, which must not wait for the server's next ones.
        return new BufferedInputStream(
                chunked ? new ChunkedInputStream(buffer, in) : new IdentityInputStream(buffer, in), 2048);
    }

    /** The sending side of an upgraded connection. Closing it leaves the other side open. */
    public OutputStream upstream() {
        return new FilterOutputStream(Channels.newOutputStream(channel)) {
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
        liftLimit();
        hangUp();
    }

    private void hangUp() {
        try {
            channel.close();
        } catch (IOException alreadyBroken) {
            return;
        }
    }
}
