package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import java.util.HexFormat;

/** This class decodes backslash sequences. Each method takes one, and returns the position after it. */
final class Escapes {
    private Escapes() {}

    /** Beyond HCL2's own, HCL1 took the rest of C's single letters. */
    static int hcl(SourceText source, int at, StringBuilder out) {
        return switch (selector(source, at)) {
            case 'u' -> codePoint(source, at, 4, out);
            case 'U' -> codePoint(source, at, 8, out);
            case 'x' -> codePoint(source, at, 2, out);
            default -> single(source, at, "nrt\"\\abfv", "\n\r\t\"\\\007\b\f\013", out);
        };
    }

    static int json(SourceText source, int at, StringBuilder out) {
        if (selector(source, at) != 'u') {
            return single(source, at, "nrt\"\\/bf", "\n\r\t\"\\/\b\f", out);
        }
        out.append((char) hex(source, at, 4));
        return at + 6;
    }

    private static char selector(SourceText source, int at) {
        return at + 1 < source.text().length() ? source.text().charAt(at + 1) : '\0';
    }

    private static int single(SourceText source, int at, String selectors, String meanings, StringBuilder out) {
        int index = selectors.indexOf(selector(source, at));
        if (index < 0) {
            throw new DiagnosticException(
                    span(source, at, 2), "this is not an escape sequence", "write \\\\ for a backslash");
        }
        out.append(meanings.charAt(index));
        return at + 2;
    }

    private static int codePoint(SourceText source, int at, int digits, StringBuilder out) {
        int c = hex(source, at, digits);
        if (!Character.isValidCodePoint(c) || Character.getType(c) == Character.SURROGATE) {
            throw new DiagnosticException(span(source, at, digits + 2), "this is not a Unicode character");
        }
        out.appendCodePoint(c);
        return at + digits + 2;
    }

    private static int hex(SourceText source, int at, int digits) {
        try {
            return HexFormat.fromHexDigits(source.text(), at + 2, at + 2 + digits);
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw new DiagnosticException(
                    span(source, at, 2), "this escape sequence needs " + digits + " hexadecimal digits");
        }
    }

    private static Span span(SourceText source, int at, int length) {
        return source.span(at, Math.min(at + length, source.text().length()));
    }
}
