package dev.caravan.agent.network;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/** A netlink protocol carries questions to the kernel about the network namespace of the calling thread. */
enum Netlink {
    SOCK_DIAG(4),
    NETFILTER(12);

    static final byte AF_INET = 2;
    static final byte AF_INET6 = 10;

    private static final int HEADER = 16;
    private static final int ATTRIBUTE_HEADER = 4;
    private static final int ATTRIBUTE_TYPE = 0x3fff;
    private static final int REQUEST = 0x1;
    private static final int ACK = 0x4;
    private static final int DUMP = 0x300;
    private static final int ERROR = 2;
    private static final int DONE = 3;
    private static final int ENOENT = 2;
    /** The kernel sends no larger datagram. */
    private static final int LARGEST = 32 << 10;

    private final int protocol;

    Netlink(int protocol) {
        this.protocol = protocol;
    }

    /** @param rows gets the body of each answer, which is valid only during that call */
    void list(int type, byte[] body, Consumer<ByteBuffer> rows) throws IOException {
        require(exchange(type, DUMP, body, rows));
    }

    /** What has gone already is no failure. */
    void delete(int type, byte[] body) throws IOException {
        int errno = exchange(type, ACK, body, _ -> {});
        require(errno == ENOENT ? 0 : errno);
    }

    /** The value of the first attribute of that type, in network byte order. Empty if there is none. */
    static ByteBuffer attribute(ByteBuffer attributes, int type) {
        ByteBuffer all = attributes.slice().order(ByteOrder.nativeOrder());
        for (int at = 0, length; at + ATTRIBUTE_HEADER <= all.limit(); at += padded(length)) {
            length = Math.max(ATTRIBUTE_HEADER, Short.toUnsignedInt(all.getShort(at)));
            if ((all.getShort(at + 2) & ATTRIBUTE_TYPE) == type) {
                return all.slice(at + ATTRIBUTE_HEADER, length - ATTRIBUTE_HEADER);
            }
        }
        return ByteBuffer.allocate(0);
    }

    /** Returns the kernel's errno, or 0. */
    private int exchange(int type, int flags, byte[] body, Consumer<ByteBuffer> rows) throws IOException {
        int socket = Libc.netlinkSocket(protocol);
        try (var arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(LARGEST, Integer.BYTES);
            ByteBuffer buffer = memory.asByteBuffer().order(ByteOrder.nativeOrder());
            buffer.putInt(HEADER + body.length).putShort((short) type).putShort((short) (REQUEST | flags));
            buffer.put(HEADER, body);
            Libc.write(socket, memory.asSlice(0, HEADER + body.length));
            while (true) {
                int end = Libc.read(socket, memory);
                for (int at = 0; at < end; at += padded(buffer.getInt(at))) {
                    int kind = buffer.getShort(at + 4);
                    if (kind == ERROR || kind == DONE) {
                        return -buffer.getInt(at + HEADER);
                    }
                    rows.accept(buffer.slice(at + HEADER, buffer.getInt(at) - HEADER));
                }
            }
        } finally {
            Libc.close(socket);
        }
    }

    private void require(int errno) throws IOException {
        if (errno != 0) {
            throw new IOException("the kernel refused a request to NETLINK_" + this + ": errno " + errno);
        }
    }

    private static int padded(int length) {
        return (length + 3) & ~3;
    }
}
