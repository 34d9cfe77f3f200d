package dev.caravan.jobspec.draft;

import dev.caravan.hcl.diagnostic.NearNames;
import java.util.Collection;
import java.util.List;

/** These phrases are shared by the messages about a job. */
public final class Phrases {
    private static final int LONGEST = 80;

    private Phrases() {}

    public static String quote(String text) {
        return '"' + shorten(text) + '"';
    }

    /** Keeps a user's text to one short line. */
    public static String shorten(String text) {
        var line = new StringBuilder();
        text.codePoints().limit(LONGEST).forEach(c -> line.appendCodePoint(Character.isISOControl(c) ? '?' : c));
        return line.length() < text.length() ? line + "..." : line.toString();
    }

    /** As in "a, b or c". */
    public static String either(List<String> words) {
        int last = words.size() - 1;
        return last == 0 ? words.getFirst() : String.join(", ", words.subList(0, last)) + " or " + words.getLast();
    }

    /** A clause that suggests the nearest of the names, or nothing if none is near. */
    public static String didYouMean(String given, Collection<String> names) {
        return NearNames.nearest(given, names)
                .map(name -> "; did you mean " + quote(name) + "?")
                .orElse("");
    }
}
