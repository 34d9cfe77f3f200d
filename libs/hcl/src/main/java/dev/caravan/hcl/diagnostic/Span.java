package dev.caravan.hcl.diagnostic;

/** A span is a source text from {@code start} up to {@code end}. Its line and column are worked out on demand. */
public record Span(SourceText source, int start, int end) {
    public String text() {
        return source.text().substring(start, end);
    }

    public Span to(Span last) {
        return new Span(source, start, last.end);
    }

    /** Lines count from 1. */
    public int line() {
        Span place = inFile();
        return place.source.lineAt(place.start);
    }

    /** Columns count from 1, in code points. */
    public int column() {
        Span place = inFile();
        return place.source.text().codePointCount(place.lineStart(), place.start) + 1;
    }

    /** Returns {@code file:line:column}. */
    @Override
    public String toString() {
        return source.name() + ":" + line() + ":" + column();
    }

    int lineStart() {
        return source.text().lastIndexOf('\n', start - 1) + 1;
    }

    Span inFile() {
        Span origin = source.origin();
        return origin == null ? this : origin.inFile();
    }
}
