package dev.caravan.agent.disk;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Disk room is what a file system has free, in bytes and in inodes.
 *
 * @param totalInodes 0 if the file system makes inodes as it needs them
 */
public record DiskRoom(long freeBytes, long totalBytes, long freeInodes, long totalInodes) {
    /** A resource is one of the two things that a disk can run out of. */
    public enum Resource {
        BYTES,
        INODES
    }

    /** The words hold no figure that moves, since each change of them registers the node again. */
    public record Shortage(Resource resource, String words) {}

    /** A large disk needs no more room than this, however small a share of it that is. */
    private static final long ENOUGH_BYTES = 1L << 30;

    private static final long ENOUGH_INODES = 50_000;
    private static final int ONE_IN = 20;

    /** This holds a {@code struct statvfs}, which starts with eight longs on every 64-bit Linux. */
    private static final int STATVFS_LONGS = 32;

    private static final MethodHandle STATVFS = statvfs();

    public static DiskRoom of(Path folder) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(JAVA_LONG, STATVFS_LONGS);
            if (call(arena.allocateFrom(folder.toString()), answer) != 0) {
                throw new IOException("the free space of " + folder + " cannot be read");
            }
            long[] fields = answer.toArray(JAVA_LONG);
            long blockBytes = fields[1];
            return new DiskRoom(fields[4] * blockBytes, fields[2] * blockBytes, fields[7], fields[5]);
        }
    }

    /** @param wasShort whether to ask for a quarter more, so that a disk at the threshold does not flap */
    public Optional<Shortage> shortage(boolean wasShort) {
        long bytes = Math.min(totalBytes / ONE_IN, ENOUGH_BYTES);
        long inodes = Math.min(totalInodes / ONE_IN, ENOUGH_INODES);
        long bytesToRecover = bytes + bytes / 4;
        long inodesToRecover = inodes + inodes / 4;
        if (freeBytes < (wasShort ? bytesToRecover : bytes)) {
            return Optional.of(
                    new Shortage(Resource.BYTES, "less than " + Math.ceilDiv(bytesToRecover, 1 << 20) + " MB is free"));
        }
        return freeInodes < (wasShort ? inodesToRecover : inodes)
                ? Optional.of(new Shortage(Resource.INODES, "fewer than " + inodesToRecover + " inodes are free"))
                : Optional.empty();
    }

    private static int call(MemorySegment path, MemorySegment answer) throws IOException {
        try {
            return (int) STATVFS.invokeExact(path, answer);
        } catch (Throwable e) {
            throw new IOException("statvfs cannot be called", e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle statvfs() {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("statvfs"), FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
    }
}
