package dev.caravan.agent.artifacts;

import dev.caravan.agent.files.Unpacker;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.tukaani.xz.XZInputStream;

/**
 * An archive type says how a download is unpacked. The types are named as their files end, with longer endings first.
 */
enum ArchiveType {
    TAR_GZ,
    TAR_BZ2,
    TAR_XZ,
    TAR_ZST,
    TGZ,
    TBZ2,
    TXZ,
    TZST,
    TAR,
    ZIP,
    GZ,
    BZ2,
    XZ,
    ZST;

    /** This limit is enough for {@code xz -9}. A file can ask for gigabytes. */
    private static final int XZ_MEMORY_KIB = 70 * 1024;

    private static final int LONGEST_LINK = 4096;

    /** Returns nothing if the download is to be left as it is. */
    static Optional<ArchiveType> of(ArtifactSource source) throws ArtifactFailure {
        String wanted = source.option("archive").orElse("true");
        if (wanted.matches("false|0")) {
            return Optional.empty();
        }
        if (wanted.matches("true|1")) {
            return Arrays.stream(values())
                    .filter(each -> source.name().endsWith("." + each.ending()))
                    .findFirst();
        }
        return Optional.of(Arrays.stream(values())
                .filter(each -> each.ending().equals(wanted))
                .findFirst()
                .orElseThrow(() -> ArtifactFailure.permanent("archive \"" + wanted
                        + "\" is not supported: use false, or one of "
                        + Arrays.stream(values()).map(ArchiveType::ending).collect(Collectors.joining(", ")))));
    }

    String ending() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** Returns about how much heap it takes to unpack the archive. The other readers need a few MB at most. */
    long heapBytes(Path archive) throws IOException {
        return switch (this) {
            case TAR_XZ, TXZ, XZ -> XZ_MEMORY_KIB * 1024L;
            case ZIP -> ZipDirectory.heapBytes(archive);
            default -> 0;
        };
    }

    /** @param name the download's, for a compressed file that has none inside */
    void unpack(Path archive, String name, Unpacker into) throws IOException {
        if (this == ZIP) {
            unzip(archive, into);
            return;
        }
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(archive));
                InputStream plain = decompress(raw)) {
            if (name().startsWith("T")) {
                TarUnpacker.unpack(plain, into);
            } else {
                String bare = name.replaceFirst("(?<=.)\\." + ending() + "$", "");
                into.file(bare, plain, Download.FILE_MODE, Files.getLastModifiedTime(archive));
            }
        }
    }

    private InputStream decompress(InputStream raw) throws IOException {
        return switch (this) {
            case TAR_GZ, TGZ, GZ -> new GZIPInputStream(raw);
            case TAR_BZ2, TBZ2, BZ2 -> new BZip2CompressorInputStream(raw, true);
            case TAR_XZ, TXZ, XZ -> new XZInputStream(raw, XZ_MEMORY_KIB);
            case TAR_ZST, TZST, ZST -> new ZstdCompressorInputStream(raw);
            case TAR, ZIP -> raw;
        };
    }

    private static void unzip(Path archive, Unpacker into) throws IOException {
        // The JDK counts entries without making an object of each, but does not tell their modes.
        try (var counted = new java.util.zip.ZipFile(archive.toFile(), StandardCharsets.ISO_8859_1)) {
            into.expect(counted.size());
        }
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                int mode = entry.getUnixMode();
                try (InputStream content = zip.getInputStream(entry)) {
                    if (entry.isDirectory()) {
                        into.folder(entry.getName(), mode == 0 ? 0755 : mode);
                    } else if (entry.isUnixSymlink()) {
                        into.link(
                                entry.getName(), new String(content.readNBytes(LONGEST_LINK), StandardCharsets.UTF_8));
                    } else {
                        into.file(entry.getName(), content, mode == 0 ? 0644 : mode, entry.getLastModifiedTime());
                    }
                }
            }
        }
    }
}
