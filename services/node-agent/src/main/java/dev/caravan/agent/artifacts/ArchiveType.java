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
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZUtils;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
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

    /** Returns whether the download is meant to be in gzip's format, even if it is not to be unpacked. */
    static boolean isGzipped(ArtifactSource source) throws ArtifactFailure {
        return of(source).map(ArchiveType::ending).orElse(source.name()).matches("(?s)(.*\\.)?t?gz");
    }

    /** As with tar itself, a tar's compression is told from its content: files are often named for another. */
    ArchiveType asFoundIn(Path archive) throws IOException {
        if (!isTar()) {
            return this;
        }
        try (InputStream in = Files.newInputStream(archive)) {
            byte[] start = in.readNBytes(TarConstants.DEFAULT_RCDSIZE);
            if (TarArchiveInputStream.matches(start, start.length)) {
                return TAR;
            } else if (GzipCompressorInputStream.matches(start, start.length)) {
                return TAR_GZ;
            } else if (BZip2CompressorInputStream.matches(start, start.length)) {
                return TAR_BZ2;
            } else if (XZUtils.matches(start, start.length)) {
                return TAR_XZ;
            }
            return ZstdUtils.matches(start, start.length) ? TAR_ZST : this;
        }
    }

    private boolean isTar() {
        return name().startsWith("T");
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
            if (isTar()) {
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
        } catch (ZipException stricterThanTheLibrary) {
            // It refuses Deflate64, which Windows uses for large files. The entries are counted again as they are
            // written.
        }
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                int mode = entry.getUnixMode();
                try (InputStream content = zip.getInputStream(entry)) {
                    if (entry.isDirectory() || (mode & UnixStat.FILE_TYPE_FLAG) == UnixStat.DIR_FLAG) {
                        into.folder(entry.getName(), (mode & 0777) == 0 ? 0755 : mode);
                    } else if (entry.isUnixSymlink()) {
                        into.link(
                                entry.getName(), new String(content.readNBytes(LONGEST_LINK), StandardCharsets.UTF_8));
                    } else {
                        into.file(
                                entry.getName(),
                                content,
                                (mode & 0777) == 0 ? 0644 : mode,
                                entry.getLastModifiedTime());
                    }
                }
            }
        }
    }
}
