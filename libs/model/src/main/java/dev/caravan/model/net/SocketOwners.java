package dev.caravan.model.net;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * This class asks Linux which user owns the client's end of a connection within this machine. A socket that was closed
 * has no owner: the kernel shows it as root's, but with no inode.
 */
final class SocketOwners {
    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int AF_NETLINK = 16;
    private static final int DATAGRAM_NONBLOCK_CLOEXEC = 0x80802;
    private static final int NETLINK_SOCK_DIAG = 4;
    private static final short SOCK_DIAG_BY_FAMILY = 20;
    private static final short NLM_F_REQUEST = 1;
    private static final byte IPPROTO_TCP = 6;
    private static final int REQUEST_BYTES = 72;

    // These are offsets in the answer, which is a netlink header and a struct inet_diag_msg.
    private static final int TYPE = 4;
    private static final int PEER_PORT = 22;
    private static final int UID = 80;
    private static final int INODE = 84;

    private static final MethodHandle SOCKET = function("socket", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle WRITE = function("write", JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);
    private static final MethodHandle READ = function("read", JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);

    /** It stays open for the life of the process, and is negative if the kernel has no such socket. */
    private static final int NETLINK = openNetlink();

    private SocketOwners() {}

    static OptionalInt of(InetSocketAddress client, InetSocketAddress server) {
        OptionalInt owner = fromNetlink(client, server);
        return owner.isPresent() ? owner : fromTables(client, server);
    }

    /** The kernel answers within the write, however many sockets there are. */
    static synchronized OptionalInt fromNetlink(InetSocketAddress client, InetSocketAddress server) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment message = arena.allocate(1024);
            ByteBuffer bytes = message.asByteBuffer().order(ByteOrder.nativeOrder());
            byte[] from = client.getAddress().getAddress();
            bytes.putInt(REQUEST_BYTES)
                    .putShort(SOCK_DIAG_BY_FAMILY)
                    .putShort(NLM_F_REQUEST)
                    .putLong(0);
            bytes.put((byte) (from.length == 4 ? AF_INET : AF_INET6))
                    .put(IPPROTO_TCP)
                    .putShort((short) 0)
                    .putInt(-1);
            bytes.order(ByteOrder.BIG_ENDIAN).putShort((short) client.getPort()).putShort((short) server.getPort());
            bytes.put(Arrays.copyOf(from, 16))
                    .put(Arrays.copyOf(server.getAddress().getAddress(), 16));
            bytes.putInt(0).putLong(-1);
            if ((long) WRITE.invokeExact(NETLINK, message, (long) REQUEST_BYTES) != REQUEST_BYTES
                    || (long) READ.invokeExact(NETLINK, message, message.byteSize()) < INODE + 4) {
                return OptionalInt.empty();
            }
            // Where the connection is gone, the kernel answers with a listener on the client's port, if there is one.
            boolean isConnected = Short.toUnsignedInt(bytes.getShort(PEER_PORT)) == server.getPort();
            bytes.order(ByteOrder.nativeOrder());
            return isConnected && bytes.getShort(TYPE) == SOCK_DIAG_BY_FAMILY && bytes.getInt(INODE) != 0
                    ? OptionalInt.of(bytes.getInt(UID))
                    : OptionalInt.empty();
        } catch (Throwable e) {
            throw new IllegalStateException("cannot ask the kernel who owns a socket", e);
        }
    }

    /** This reads every socket of the machine, and is for kernels that were built without socket diagnostics. */
    static OptionalInt fromTables(InetSocketAddress client, InetSocketAddress server) {
        for (String table : List.of("tcp", "tcp6")) {
            int width = table.equals("tcp") ? 4 : 16;
            String ends = " " + hex(client, width) + " " + hex(server, width) + " ";
            try (Stream<String> lines = Files.lines(Path.of("/proc/net", table))) {
                OptionalInt owner = lines.filter(line -> line.contains(ends))
                        .map(line -> line.strip().split(" +", -1))
                        .filter(columns -> !columns[9].equals("0"))
                        .mapToInt(columns -> Integer.parseUnsignedInt(columns[7]))
                        .findFirst();
                if (owner.isPresent()) {
                    return owner;
                }
            } catch (IOException withoutIpv6) {
                break;
            }
        }
        return OptionalInt.empty();
    }

    /** The tables print an address as words in the machine's byte order. A JVM's IPv4 socket is among the IPv6 ones. */
    private static String hex(InetSocketAddress end, int width) {
        byte[] address = end.getAddress().getAddress();
        ByteBuffer words = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
        if (address.length < width) {
            words.putLong(0).putShort((short) 0).putShort((short) -1);
        }
        words.put(address).flip();
        var text = new StringBuilder();
        while (words.hasRemaining()) {
            text.append("%08X".formatted(words.getInt()));
        }
        return text + ":%04X".formatted(end.getPort());
    }

    private static int openNetlink() {
        try {
            return (int) SOCKET.invokeExact(AF_NETLINK, DATAGRAM_NONBLOCK_CLOEXEC, NETLINK_SOCK_DIAG);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot open a netlink socket", e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, MemoryLayout result, MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, arguments));
    }
}
