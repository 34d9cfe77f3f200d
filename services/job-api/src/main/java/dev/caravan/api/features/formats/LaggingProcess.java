package dev.caravan.api.features.formats;

import dev.caravan.model.text.Texts;
import java.util.Comparator;

/** A lagging process is a live one that knows fewer formats than this job-api does. */
public record LaggingProcess(String name, int format) {
    static final Comparator<LaggingProcess> ORDER =
            Comparator.comparingInt(LaggingProcess::format).thenComparing(LaggingProcess::name);

    private static final int LONGEST_NAME = 200;

    /** A node chooses its own name, so only so much of it is kept, in printable ASCII. */
    public static LaggingProcess of(String name, int format) {
        String plain = name.replaceAll("[^ -~]", "?");
        return new LaggingProcess(Texts.cut(plain, LONGEST_NAME), format);
    }

    public static LaggingProcess parse(String line) {
        String[] parts = line.split(" ", 2);
        return new LaggingProcess(parts[1], Integer.parseInt(parts[0]));
    }

    public String line() {
        return format + " " + name;
    }
}
