package dev.caravan.agent.docker;

import dev.caravan.agent.files.LogFiles;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Output frames are the pieces in which Docker interleaves a container's two outputs. */
final class OutputFrames {
    @SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
    record Frame(LogFiles.Output output, byte[] bytes) {}

    private static final int HEAD = 8;
    private static final int LONGEST_LINE = 64 * 1024;

    private OutputFrames() {}

    /** Null at the end. */
    static @Nullable Frame next(InputStream in) throws IOException {
        byte[] head = in.readNBytes(HEAD);
        if (head.length < HEAD) {
            return null;
        }
        int length = ByteBuffer.wrap(head).getInt(4);
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("the output was cut short");
        }
        return new Frame(head[0] == 2 ? LogFiles.Output.STDERR : LogFiles.Output.STDOUT, bytes);
    }

    /** A container with a terminal has one output, and no frames. */
    static @Nullable Frame nextLine(InputStream in) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.write(next);
            if (next == '\n' || line.size() >= LONGEST_LINE) {
                break;
            }
        }
        return line.size() == 0 ? null : new Frame(LogFiles.Output.STDOUT, line.toByteArray());
    }
}
