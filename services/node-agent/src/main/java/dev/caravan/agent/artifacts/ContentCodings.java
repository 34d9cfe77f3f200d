package dev.caravan.agent.artifacts;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpHeaders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;

/**
 * Content codings are the compressions that a server applied for the transfer. Object stores send them unasked, along with
 * labels such as {@code aws-chunked} or {@code UTF-8} that mean nothing here.
 *
 * @param names in the order in which they are undone
 */
record ContentCodings(List<String> names) {
    private static final Set<String> KNOWN = Set.of("gzip", "deflate", "zstd", "br", "compress");
    private static final int MOST = 3;

    static ContentCodings of(HttpHeaders headers) throws ArtifactFailure {
        List<String> names = headers.allValues("Content-Encoding").stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(name -> name.strip().toLowerCase(Locale.ROOT).replaceFirst("^x-", ""))
                .filter(KNOWN::contains)
                .toList();
        if (names.size() > MOST) {
            throw ArtifactFailure.retryable("the server encoded it more than " + MOST + " times");
        }
        return new ContentCodings(names.reversed());
    }

    /**
     * Returns whether the coding is the file's own compression, as when a server labels each .tar.gz file so. A file that
     * was compressed again for the transfer is still gzip once that is undone.
     */
    boolean describes(Path gzipFile) throws IOException {
        if (!names.equals(List.of("gzip"))) {
            return false;
        }
        try (InputStream decoded = open(gzipFile)) {
            byte[] start = decoded.readNBytes(2);
            return !GzipCompressorInputStream.matches(start, start.length);
        }
    }

    InputStream open(Path file) throws IOException {
        InputStream in = Files.newInputStream(file);
        try {
            for (String name : names) {
                in = decoded(name, new BufferedInputStream(in));
            }
            return in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private static InputStream decoded(String name, BufferedInputStream in) throws IOException {
        return switch (name) {
            case "gzip" -> new GZIPInputStream(in);
            case "zstd" -> new ZstdCompressorInputStream(in);
            case "deflate" -> inflated(in);
            default ->
                throw ArtifactFailure.permanent(
                        "the server sent Content-Encoding " + name + ", which is not supported");
        };
    }

    /** Some servers leave out the zlib header that "deflate" calls for. */
    private static InputStream inflated(BufferedInputStream in) throws IOException {
        in.mark(4);
        byte[] start = in.readNBytes(4);
        in.reset();
        var parameters = new DeflateParameters();
        parameters.setWithZlibHeader(DeflateCompressorInputStream.matches(start, start.length));
        return new DeflateCompressorInputStream(in, parameters);
    }
}
