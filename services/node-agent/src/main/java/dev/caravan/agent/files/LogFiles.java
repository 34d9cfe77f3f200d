package dev.caravan.agent.files;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Log files are the numbered files of one of a task's outputs, such as {@code alloc/logs/web.stdout.0}. */
public record LogFiles(ConfinedFolder folder, String task, Output output) {
    public enum Output {
        STDOUT,
        STDERR
    }

    static final String FOLDER = "alloc/logs";

    /** Returns the size of each file, by its number. */
    NavigableMap<Long, Long> sizes() throws IOException {
        var sizes = new TreeMap<Long, Long>();
        String prefix = prefix();
        for (var entry : folder.list(FOLDER)) {
            if (entry.name().startsWith(prefix)
                    && entry.name().substring(prefix.length()).matches("\\d{1,15}")) {
                sizes.put(
                        Long.parseLong(entry.name().substring(prefix.length())),
                        entry.attributes().size());
            }
        }
        return sizes;
    }

    String name(long index) {
        return prefix() + index;
    }

    String path(long index) {
        return FOLDER + "/" + name(index);
    }

    SeekableByteChannel read(long index) throws IOException {
        return folder.read(path(index));
    }

    private String prefix() {
        return task + "." + output.name().toLowerCase(Locale.ROOT) + ".";
    }
}
