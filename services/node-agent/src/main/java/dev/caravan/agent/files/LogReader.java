package dev.caravan.agent.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;

/** A log reader reads a task's log onwards from an offset, across its rotated files. */
public final class LogReader {
    /** A frame is a piece of a file, as Nomad's API sends it. {@code offset} is where the piece ends. */
    @SuppressWarnings("ArrayRecordComponent") // A frame is only written out, and never compared.
    public record Frame(byte[] data, String file, long offset) {}

    private static final int FRAME_BYTES = 64 * 1024;

    private final LogFiles files;
    private long index;
    private long position;

    /** @param offset bytes from the start of the oldest file that is kept, or back from the end of the newest */
    public LogReader(LogFiles files, long offset, boolean fromEnd) throws IOException {
        this.files = files;
        var sizes = files.sizes();
        long total = sizes.values().stream().mapToLong(Long::longValue).sum();
        long skip = Math.clamp(fromEnd ? total - offset : offset, 0, total);
        for (var file : sizes.entrySet()) {
            index = file.getKey();
            position = skip;
            if (skip < file.getValue()) {
                break;
            }
            skip -= file.getValue();
        }
    }

    /** Returns nothing if all that was written so far has been read. */
    public Optional<Frame> next() throws IOException {
        while (true) {
            // The files are listed first: a file that has a successor is complete, so reading its end now misses
            // nothing.
            Long successor = files.sizes().higherKey(index);
            byte[] data = read();
            if (data.length > 0) {
                position += data.length;
                return Optional.of(new Frame(data, files.path(index), position));
            }
            if (successor == null) {
                return Optional.empty();
            }
            index = successor;
            position = 0;
        }
    }

    /** Reads at most one frame's worth from the file's position, and not beyond {@code end}. */
    public static byte[] readUpTo(SeekableByteChannel file, long end) throws IOException {
        var buffer = ByteBuffer.allocate(Math.clamp(end - file.position(), 0, FRAME_BYTES));
        file.read(buffer);
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    private byte[] read() throws IOException {
        try (var file = files.read(index)) {
            return readUpTo(file.position(position), file.size());
        } catch (NoSuchFileException notYetOrNoLonger) {
            return new byte[0];
        }
    }
}
