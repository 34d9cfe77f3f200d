package dev.caravan.agent.files;

import dev.caravan.model.job.LogConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/**
 * A log writer appends to a task's log and rotates it, for a driver whose output passes through the agent. The
 * supervisor's logs.pl rotates in the same way.
 */
public final class LogWriter implements AutoCloseable {
    /** A file ends with the first line that ends this near its limit, so no shorter line is split or held back. */
    public static final int LONGEST_WHOLE_LINE = 64 * 1024;

    private final LogFiles files;
    private final int maxFiles;
    private final long maxBytes;
    private long index;
    private SeekableByteChannel file;
    private boolean full;

    public LogWriter(LogFiles files, LogConfig limits) throws IOException {
        this.files = files;
        maxFiles = limits.maxFiles();
        maxBytes = (long) limits.maxFileSizeMb() << 20;
        var sizes = files.sizes();
        index = sizes.isEmpty() ? 0 : sizes.lastKey();
        file = files.folder().append(LogFiles.FOLDER, files.name(index));
        full = file.position() > maxBytes - LONGEST_WHOLE_LINE;
    }

    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if (full) {
                rotate();
            }
            long size = file.position();
            int length = Math.clamp(maxBytes - size, 0, bytes.remaining());
            int end = Math.clamp(maxBytes - LONGEST_WHOLE_LINE - size, 0, length);
            while (end < length && bytes.get(bytes.position() + end) != '\n') {
                end++;
            }
            int written = file.write(bytes.slice(bytes.position(), Math.min(end + 1, length)));
            bytes.position(bytes.position() + written);
            full = written > end || size + written >= maxBytes;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void rotate() throws IOException {
        var next = files.folder().append(LogFiles.FOLDER, files.name(index + 1));
        file.close();
        file = next;
        index++;
        files.folder().delete(LogFiles.FOLDER, files.name(index - maxFiles));
    }
}
