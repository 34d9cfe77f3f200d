package dev.caravan.cli.logs;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.model.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** This reader copies one log of one task. It throws {@link IOException} only when the output cannot be written. */
record TaskLogReader(ApiClient api, String allocId, String task, String stream) {
    private static final int FIRST_WINDOW = 16 << 10;
    private static final int LAST_WINDOW = 64 << 20;

    void copy(@Nullable Integer lines, boolean follow, OutputStream out) throws IOException {
        if (lines == null) {
            copyFrom("start", 0, follow, out);
            return;
        }
        byte[] tail = tail(lines);
        if (follow) {
            copyFrom("end", tail.length, true, out);
        } else {
            out.write(tail);
        }
    }

    /** The API counts bytes, so ever more of the end is read until it holds enough lines. */
    private byte[] tail(int lines) throws IOException {
        for (int window = FIRST_WINDOW; ; window *= 4) {
            var buffer = new ByteArrayOutputStream();
            copyFrom("end", window, false, buffer);
            byte[] end = buffer.toByteArray();
            int start = startOfLast(lines, end);
            if (start > 0 || end.length < window || window >= LAST_WINDOW) {
                return Arrays.copyOfRange(end, start, end.length);
            }
        }
    }

    static int startOfLast(int lines, byte[] text) {
        int start = text.length;
        for (int taken = 0; taken < lines && start > 0; taken++) {
            do {
                start--;
            } while (start > 0 && text[start - 1] != '\n');
        }
        return start;
    }

    private void copyFrom(String origin, int offset, boolean follow, OutputStream out) throws IOException {
        String path = "/client/fs/logs/%s?task=%s&type=%s&follow=%s&origin=%s&offset=%s"
                .formatted(allocId, HttpEndpoint.escape(task), stream, follow, origin, offset);
        try (InputStream in = api.stream(path)) {
            JsonParser frames = reading(() -> Json.MAPPER.createParser(in));
            while (reading(() -> frames.nextToken() != null)) {
                // A frame without data is a heartbeat.
                out.write(reading(() -> Base64.getDecoder()
                        .decode(frames.<JsonNode>readValueAsTree().path("Data").asText(""))));
            }
        }
    }

    private interface Read<T> {
        T get() throws IOException;
    }

    private static <T> T reading(Read<T> read) {
        try {
            return read.get();
        } catch (IOException | IllegalArgumentException e) {
            throw new CommandFailure("the log broke off: the API or the task's node went away.", e);
        }
    }
}
