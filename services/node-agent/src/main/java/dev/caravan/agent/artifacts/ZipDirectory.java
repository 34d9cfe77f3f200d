package dev.caravan.agent.artifacts;

import dev.caravan.agent.files.Unpacker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/** This class measures a zip file's list of entries, which its readers load whole before they check anything. */
final class ZipDirectory {
    private static final long MOST_BYTES = 16 << 20;
    private static final int HEAP_A_BYTE = 8;

    private static final int END_SIGNATURE = 0x06054b50;
    private static final int END_BYTES = 22;
    private static final int ZIP64_LOCATOR_BYTES = 20;
    private static final int LONGEST_COMMENT = 0xFFFF;

    private ZipDirectory() {}

    /** A file that is no zip gives 0, and is left for its reader to refuse. */
    static long heapBytes(Path archive) throws IOException {
        try (var file = FileChannel.open(archive)) {
            int length = (int) Math.min(file.size(), ZIP64_LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
            ByteBuffer tail = read(file, file.size() - length, length);
            long largest = 0;
            // A comment can look like an end record, so every candidate counts whose list would fit in the file.
            for (int at = 0; at + END_BYTES <= length; at++) {
                long size = tail.getInt(at) == END_SIGNATURE ? listBytes(file, tail, at) : 0;
                largest = Math.max(largest, size <= file.size() ? size : 0);
            }
            if (largest > MOST_BYTES) {
                throw new Unpacker.Refused("its list of entries passes the limit of " + (MOST_BYTES >> 20) + " MiB");
            }
            return largest * HEAP_A_BYTE;
        }
    }

    private static long listBytes(FileChannel file, ByteBuffer tail, int end) throws IOException {
        int size = tail.getInt(end + 12);
        if (size != -1 || end < ZIP64_LOCATOR_BYTES) {
            return Integer.toUnsignedLong(size);
        }
        long zip64End = tail.getLong(end - ZIP64_LOCATOR_BYTES + 8);
        return zip64End < 0 || zip64End > file.size()
                ? 0
                : read(file, zip64End + 40, Long.BYTES).getLong(0);
    }

    private static ByteBuffer read(FileChannel file, long from, int length) throws IOException {
        byte[] bytes = Channels.newInputStream(file.position(from)).readNBytes(length);
        return ByteBuffer.wrap(Arrays.copyOf(bytes, length)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
