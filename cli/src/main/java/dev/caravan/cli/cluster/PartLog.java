package dev.caravan.cli.cluster;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A part log is what a part has logged from some point on. */
record PartLog(Path file, long start) {
    private static final int MAX_BYTES = 4 << 20;
    private static final int LAST_LINES = 20;

    static PartLog fromNow(Path file) {
        return new PartLog(file, file.toFile().length());
    }

    String text() {
        try (var log = new RandomAccessFile(file.toFile(), "r")) {
            long end = log.length();
            var bytes = new byte[Math.clamp(end - start, 0, MAX_BYTES)];
            log.seek(end - bytes.length);
            log.readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    /** Stack frames are left out, since they would crowd out the causes. */
    String lastLines() {
        List<String> lines = text().lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\tat ") && !line.startsWith("\t... "))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - LAST_LINES))
                .map(line -> "\n  | " + line)
                .collect(Collectors.joining("", "The end of " + file + ":", ""));
    }
}
