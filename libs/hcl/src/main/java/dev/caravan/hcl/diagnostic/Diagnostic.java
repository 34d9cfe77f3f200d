package dev.caravan.hcl.diagnostic;

import org.jspecify.annotations.Nullable;

/** A diagnostic is one mistake or warning: its place, its cause, and perhaps what to do about it. */
public record Diagnostic(
        Severity severity,
        @Nullable Span span,
        String message,
        @Nullable String hint) {
    private static final int CONTEXT = 80;

    public enum Severity {
        ERROR,
        WARNING
    }

    public static Diagnostic error(@Nullable Span span, String message, @Nullable String hint) {
        return new Diagnostic(Severity.ERROR, span, message, hint);
    }

    /** Quotes a user's text for a message, cut to a length that can be read. */
    public static String quote(String text) {
        var start = new StringBuilder();
        text.codePoints().limit(CONTEXT).forEach(start::appendCodePoint);
        return '"' + printable(start.length() < text.length() ? start + "..." : text) + '"';
    }

    /** Returns the place and cause, then the line with a mark under the place, then the hint. */
    public String render() {
        var out = new StringBuilder();
        if (span != null) {
            out.append(span).append(": ");
        }
        out.append(severity == Severity.ERROR ? "error: " : "warning: ").append(message);
        if (span != null) {
            excerpt(span.inFile(), out);
        }
        if (hint != null) {
            out.append("\n  hint: ").append(hint);
        }
        return out.toString();
    }

    private static void excerpt(Span place, StringBuilder out) {
        String text = place.source().text();
        int newline = text.indexOf('\n', place.start());
        int lineEnd = newline < 0 ? text.length() : newline;
        if (lineEnd > place.start() && text.charAt(lineEnd - 1) == '\r') {
            lineEnd--;
        }
        int from = Math.max(place.lineStart(), place.start() - CONTEXT);
        int to = Math.min(lineEnd, place.start() + CONTEXT);
        int markEnd = Math.clamp(place.end(), place.start(), to);
        String before = (from > place.lineStart() ? "..." : "") + printable(text.substring(from, place.start()));
        String marked = printable(text.substring(place.start(), markEnd));
        String after = printable(text.substring(markEnd, to)) + (to < lineEnd ? "..." : "");
        String number = "  " + place.line();
        out.append('\n')
                .append(number)
                .append(" | ")
                .append(before)
                .append(marked)
                .append(after);
        out.append('\n').repeat(' ', number.length()).append(" | ");
        out.repeat(' ', width(before)).repeat('^', Math.max(1, width(marked)));
    }

    /** A file must not be able to send control sequences to the terminal that shows its errors. */
    private static String printable(String text) {
        var out = new StringBuilder();
        text.codePoints().forEach(c -> {
            switch (c) {
                case '\t' -> out.append("    ");
                case '\n' -> out.append("\\n");
                case '\r' -> {}
                default -> out.appendCodePoint(Character.isISOControl(c) ? '\uFFFD' : c);
            }
        });
        return out.toString();
    }

    private static int width(String text) {
        return text.codePoints().map(Diagnostic::cells).sum();
    }

    /** Terminals give East Asian scripts and emoji two cells, and accents none. */
    private static int cells(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || Character.isEmojiPresentation(c);
        return wide ? 2 : 1;
    }
}
