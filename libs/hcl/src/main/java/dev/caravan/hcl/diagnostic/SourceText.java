package dev.caravan.hcl.diagnostic;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source text is the content of a file, with the name under which its errors are shown. */
public final class SourceText {
    private final String name;
    private final String text;
    private final @Nullable Span origin;
    private int @Nullable [] newlines;

    private SourceText(String name, String text, @Nullable Span origin) {
        this.name = name;
        this.text = text;
        this.origin = origin;
    }

    /** Drops a byte order mark. Line ends stay as they are, since a heredoc keeps them. */
    public static SourceText of(String name, String text) {
        return new SourceText(name, text.startsWith("\uFEFF") ? text.substring(1) : text, null);
    }

    /** Wraps text decoded from a string of another source. Its mistakes are shown at that string. */
    public static SourceText embedded(String text, Span origin) {
        return new SourceText(origin.source().name, text, origin);
    }

    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    public boolean isEmbedded() {
        return origin != null;
    }

    public Span span(int start, int end) {
        return new Span(this, start, end);
    }

    /** Lines count from 1. Most files have no mistake, so their lines are never counted. */
    synchronized int lineAt(int offset) {
        if (newlines == null) {
            newlines = IntStream.range(0, text.length())
                    .filter(i -> text.charAt(i) == '\n')
                    .toArray();
        }
        int found = Arrays.binarySearch(newlines, offset);
        return found < 0 ? -found : found + 1;
    }

    @Nullable
    Span origin() {
        return origin;
    }
}
