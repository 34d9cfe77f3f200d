package dev.caravan.cli.cluster;

import dev.caravan.model.net.LocalOwners;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Consul gate is a process that holds the ports of a Consul without ACLs, which itself listens on private sockets. The
 * cluster's owner gets through with everything, and other users only with reads of the catalog.
 */
public final class ConsulGate {
    private static final Pattern PUBLIC_READ =
            Pattern.compile("GET (/v1/(?:catalog|health|status)/[!-~]*) HTTP/1\\.[01]");
    private static final int MAX_HEAD_BYTES = 16 * 1024;
    private static final int HEAD_TIMEOUT_MILLIS = 10_000;

    private final LocalOwners owners = LocalOwners.ofThisProcess();

    /** Consul counts all who come through the gate as one client, so other users get only a few of its connections. */
    private final Semaphore otherUsers = new Semaphore(32);

    private ConsulGate() {}

    /** Takes pairs of a port and the socket behind it. */
    public static void main(String[] args) throws IOException {
        var gate = new ConsulGate();
        for (int i = 0; i < args.length; i += 2) {
            var port = ServerSocketChannel.open()
                    .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[i])), 1024);
            var consul = UnixDomainSocketAddress.of(args[i + 1]);
            Thread.ofPlatform().start(() -> gate.accept(port, consul));
        }
    }

    private void accept(ServerSocketChannel port, UnixDomainSocketAddress consul) {
        try {
            while (true) {
                SocketChannel client = port.accept();
                Thread.ofVirtual().start(() -> serve(client, consul));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(SocketChannel client, UnixDomainSocketAddress consul) {
        try (client) {
            client.socket().setTcpNoDelay(true);
            if (owners.made(
                    (InetSocketAddress) client.getRemoteAddress(), (InetSocketAddress) client.getLocalAddress())) {
                try (var server = SocketChannel.open(consul)) {
                    Thread.ofVirtual().start(() -> copy(client, server));
                    copy(server, client);
                }
            } else {
                serveOtherUser(client, consul);
            }
        } catch (IOException gone) {
            // The client sees its connection close, as it would if Consul were away.
        }
    }

    /** Only the path is passed on, so nothing can ride along behind it. */
    private void serveOtherUser(SocketChannel client, UnixDomainSocketAddress consul) throws IOException {
        Matcher read = PUBLIC_READ.matcher(requestLine(client));
        if (!read.matches()) {
            refuse(
                    client,
                    "403 Forbidden",
                    "Only root and the owner of this dev cluster may do more than read the catalog.");
        } else if (!otherUsers.tryAcquire()) {
            refuse(client, "429 Too Many Requests", "Other users than the owner hold too many connections.");
        } else {
            try (var server = SocketChannel.open(consul)) {
                write(server, "GET " + read.group(1) + " HTTP/1.0\r\nHost: localhost\r\n\r\n");
                copy(server, client);
            } finally {
                otherUsers.release();
            }
        }
    }

    /** Reads the whole head, since closing a socket with unread bytes would cut off the reply. */
    private static String requestLine(SocketChannel client) throws IOException {
        client.socket().setSoTimeout(HEAD_TIMEOUT_MILLIS);
        byte[] bytes = new byte[MAX_HEAD_BYTES];
        String head = "";
        while (!head.contains("\r\n\r\n") && head.length() < MAX_HEAD_BYTES) {
            int count = client.socket().getInputStream().read(bytes);
            if (count < 0) {
                break;
            }
            head += new String(bytes, 0, count, StandardCharsets.ISO_8859_1);
        }
        return head.lines().findFirst().orElse("");
    }

    private static void refuse(SocketChannel client, String status, String reason) throws IOException {
        write(
                client,
                "HTTP/1.0 " + status + "\r\nContent-Length: " + (reason.length() + 1) + "\r\n\r\n" + reason + "\n");
    }

    private static void write(SocketChannel to, String text) throws IOException {
        to.write(StandardCharsets.ISO_8859_1.encode(text));
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(16 * 1024);
        try {
            try {
                while (from.read(buffer.clear()) >= 0) {
                    to.write(buffer.flip());
                }
            } finally {
                to.shutdownOutput();
            }
        } catch (IOException gone) {
            // The other direction ends too, once it has heard of this one's end.
        }
    }
}
