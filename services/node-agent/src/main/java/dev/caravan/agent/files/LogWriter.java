package dev.caravan.agent.files;

import dev.caravan.model.job.LogConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** A log writer appends to a task's log and rotates it, for a driver whose output passes through the agent. */
public final class LogWriter implements AutoCloseable {
    private final LogFiles files;
    private final int maxFiles;
    private final long maxBytes;
    private long index;
    private SeekableByteChannel file;

    public LogWriter(LogFiles files, LogConfig limits) throws IOException {
        this.files = files;
        maxFiles = limits.maxFiles();
        maxBytes = (long) limits.maxFileSizeMb() << 20;
        var sizes = files.sizes();
        index = sizes.isEmpty() ? 0 : sizes.lastKey();
        file = files.folder().append(LogFiles.FOLDER, files.name(index));
    }

    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if (file.position() >= maxBytes) {
                rotate();
            }
            int length = (int) Math.min(bytes.remaining(), maxBytes - file.position());
            bytes.position(bytes.position() + file.write(bytes.slice(bytes.position(), Math.max(0, length))));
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
