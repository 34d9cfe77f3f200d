package dev.caravan.cli.logs;

import dev.caravan.model.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** This stream writes each line of a log as a JSON object. A line too long to hold is cut into several. */
final class JsonLinesOutput extends OutputStream {
    private static final int LONGEST = 1 << 20;

    record Entry(String allocId, String task, String stream, String line) {}

    private final TaskLogReader log;
    private final OutputStream out;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    JsonLinesOutput(TaskLogReader log, OutputStream out) {
        this.log = log;
        this.out = out;
    }

    @Override
    public void write(int b) throws IOException {
        if (b == '\n' || line.size() >= LONGEST) {
            emit();
        }
        if (b != '\n') {
            line.write(b);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            write(bytes[i]);
        }
    }

    @Override
    public void close() throws IOException {
        if (line.size() > 0) {
            emit();
        }
    }

    private void emit() throws IOException {
        var entry = new Entry(log.allocId(), log.task(), log.stream(), line.toString(StandardCharsets.UTF_8));
        line.reset();
        out.write((Json.text(entry) + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
