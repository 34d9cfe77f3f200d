package dev.caravan.agent.artifacts;

import dev.caravan.agent.files.Unpacker;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * The tar unpacker reads a tar with a limit on each entry's headers, which the library would hold in memory however
 * long.
 */
final class TarUnpacker extends FilterInputStream {
    private static final long LONGEST_HEADERS = 1 << 20;

    private long allowed;

    private TarUnpacker(InputStream in) {
        super(in);
    }

    static void unpack(InputStream plain, Unpacker into) throws IOException {
        var metered = new TarUnpacker(plain);
        var tar = new TarArchiveInputStream(metered, StandardCharsets.UTF_8.name());
        while (true) {
            metered.allowed = LONGEST_HEADERS;
            TarArchiveEntry entry = tar.getNextEntry();
            if (entry == null) {
                return;
            }
            metered.allowed = Long.MAX_VALUE;
            // The archive of a whole system holds devices and pipes, which no task may be given.
            if (!entry.isFIFO() && !entry.isBlockDevice() && !entry.isCharacterDevice()) {
                into.add(entry, tar);
            }
        }
    }

    @Override
    public int read(byte[] bytes, int from, int most) throws IOException {
        int count = super.read(bytes, from, most);
        spend(count);
        return count;
    }

    @Override
    public int read() throws IOException {
        spend(1);
        return super.read();
    }

    private void spend(int count) throws Unpacker.Refused {
        allowed -= Math.max(0, count);
        if (allowed < 0) {
            throw new Unpacker.Refused("an entry's headers are longer than " + LONGEST_HEADERS + " bytes");
        }
    }
}
