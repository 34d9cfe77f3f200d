package dev.caravan.api.plumbing.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.caravan.api.plumbing.limits.Overloaded;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;

/** The reply maker turns what was read into JSON, and bounds the bytes of all the replies that it is making. */
public final class ReplyMaker {
    private final AtomicLong inProgress = new AtomicLong();
    private final long maxBytes;

    public ReplyMaker(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** @param content bytes are taken as finished JSON */
    public ReplyBody json(Object content, boolean pretty, boolean gzip) {
        var plain = new Counted();
        var indented = new Counted();
        try {
            if (content instanceof byte[] finished) {
                plain.write(finished);
            } else {
                Json.MAPPER.writeValue(plain, content);
            }
            if (pretty) {
                indent(plain.body(), indented);
            }
            ReplyBody body = (pretty ? indented : plain).body();
            return gzip && !body.isSmall() ? body.gzipped() : body;
        } catch (IOException e) {
            if (plain.bytes + indented.bytes > maxBytes) {
                throw Refusal.invalid("the reply would be over %d MB: ask for less, with per_page, prefix or filter"
                        .formatted(maxBytes >> 20));
            }
            throw plain.isFull || indented.isFull ? new Overloaded("large replies") : new UncheckedIOException(e);
        } finally {
            inProgress.addAndGet(-plain.bytes - indented.bytes);
        }
    }

    /** This is a second pass, since a reply may hold rows that were written earlier. */
    private static void indent(ReplyBody plain, OutputStream into) throws IOException {
        Writer text = new OutputStreamWriter(into, StandardCharsets.UTF_8);
        try (JsonParser in = Json.MAPPER.createParser(plain.open());
                JsonGenerator out = Json.MAPPER.createGenerator(text)) {
            in.nextToken();
            out.useDefaultPrettyPrinter().copyCurrentStructure(in);
            out.writeRaw('\n');
        }
    }

    private final class Counted extends ReplyBody.Collector {
        private long bytes;
        private boolean isFull;

        @Override
        public void write(byte[] more, int from, int length) throws IOException {
            bytes += length;
            if (inProgress.addAndGet(length) > maxBytes) {
                isFull = true;
                throw new IOException("no room for the reply");
            }
            super.write(more, from, length);
        }
    }
}
