package dev.caravan.agent.network;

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
import java.nio.file.Path;
import java.util.Objects;

/**
 * This class makes the libc calls that the JDK lacks: into a network namespace, and on a netlink socket. Each is linked on
 * first use.
 */
final class Libc {
    private interface Call {
        long into(MemorySegment errno) throws Throwable;
    }

    private static final int EINTR = 4;
    private static final int CLOEXEC = 0x80000;
    private static final int O_PATH = 0x200000;
    private static final int O_NOFOLLOW = Objects.equals(System.getProperty("os.arch"), "aarch64") ? 0x8000 : 0x20000;
    private static final int CLONE_NEWNET = 0x40000000;
    private static final int AF_NETLINK = 16;
    private static final int SOCK_RAW = 3;

    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle OPEN = function("open", JAVA_INT, ADDRESS, JAVA_INT);
    private static final MethodHandle SETNS = function("setns", JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle SOCKET = function("socket", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle READ = function("read", JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);
    private static final MethodHandle WRITE = function("write", JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);
    private static final MethodHandle CLOSE = function("close", JAVA_INT, JAVA_INT);

    private Libc() {}

    /** Moves the calling thread, which must not be a virtual one. */
    static void enter(Path namespace) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocateFrom(namespace.toString());
            int file = call("open " + namespace, errno -> (int) OPEN.invokeExact(errno, path, CLOEXEC));
            try {
                call("enter " + namespace, errno -> (int) SETNS.invokeExact(errno, file, CLONE_NEWNET));
            } finally {
                close(file);
            }
        }
    }

    /** Returns a descriptor that only names the file. If that is a link, it names the link. */
    static int pin(Path file) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocateFrom(file.toString());
            return call("open " + file.getFileName(), errno ->
                    (int) OPEN.invokeExact(errno, path, CLOEXEC | O_PATH | O_NOFOLLOW));
        }
    }

    static int netlinkSocket(int protocol) throws IOException {
        return call("open a netlink socket", errno ->
                (int) SOCKET.invokeExact(errno, AF_NETLINK, SOCK_RAW | CLOEXEC, protocol));
    }

    static int read(int socket, MemorySegment into) throws IOException {
        return call("read from netlink", errno -> (long) READ.invokeExact(errno, socket, into, into.byteSize()));
    }

    static void write(int socket, MemorySegment from) throws IOException {
        call("write to netlink", errno -> (long) WRITE.invokeExact(errno, socket, from, from.byteSize()));
    }

    static void close(int descriptor) throws IOException {
        call("close a descriptor", errno -> (int) CLOSE.invokeExact(errno, descriptor));
    }

    private static int call(String purpose, Call call) throws IOException {
        long result;
        int errno;
        try (var arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(STATE);
            do {
                result = call.into(state);
                errno = state.get(JAVA_INT, ERRNO);
            } while (result < 0 && errno == EINTR);
        } catch (Throwable e) {
            throw new IOException("cannot " + purpose, e);
        }
        if (result < 0) {
            throw new IOException("cannot " + purpose + ": errno " + errno);
        }
        return (int) result;
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, MemoryLayout result, MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(result, arguments),
                Linker.Option.captureCallState("errno"));
    }
}
