package dev.caravan.api.plumbing.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** A reply body is finished bytes, in pieces, which any number of readers can be sent without a copy for each. */
public final class ReplyBody {
    /** This many bytes are handed to a connection at a time. A body that is no larger needs no budget. */
    public static final int PIECE = 16 * 1024;

    /** All the bodies that are being made may take this much together, so no single one is larger. */
    public static final long MAX_BYTES = 192L << 20;

    private final List<byte[]> pieces;
    private final long size;
    private final boolean isGzipped;

    private ReplyBody(List<byte[]> pieces, boolean isGzipped) {
        this.pieces = pieces;
        this.size = pieces.stream().mapToLong(piece -> piece.length).sum();
        this.isGzipped = isGzipped;
    }

    public static ReplyBody of(List<byte[]> pieces) {
        return new ReplyBody(pieces, false);
    }

    public long size() {
        return size;
    }

    public boolean isSmall() {
        return size <= PIECE && !isGzipped;
    }

    public boolean isGzipped() {
        return isGzipped;
    }

    public Iterator<ByteBuffer> pieces() {
        return pieces.stream().map(ByteBuffer::wrap).iterator();
    }

    public byte[] bytes() {
        var whole = ByteBuffer.allocate(Math.toIntExact(size));
        pieces.forEach(whole::put);
        return whole.array();
    }

    InputStream open() {
        return new SequenceInputStream(Collections.enumeration(
                pieces.stream().map(ByteArrayInputStream::new).toList()));
    }

    public ReplyBody gzipped() {
        if (isGzipped) {
            return this;
        }
        var packed = new Collector();
        try (var gzip = new FastGzip(packed)) {
            open().transferTo(gzip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ReplyBody(packed.pieces, true);
    }

    /** A collector keeps each write as a piece, so that a growing body is never copied. */
    static class Collector extends OutputStream {
        private final List<byte[]> pieces = new ArrayList<>();

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            pieces.add(Arrays.copyOfRange(bytes, from, from + length));
        }

        ReplyBody body() {
            return of(pieces);
        }
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, PIECE);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
