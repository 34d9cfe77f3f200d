package dev.caravan.hcl.go;

import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** This class has those of Go's string functions that differ from Java's, or that Java lacks. */
public final class GoStrings {
    private GoStrings() {}

    /** Maps one character for one, so that "ß" stays as it is. */
    public static String mapped(String text, IntUnaryOperator mapping) {
        var out = new StringBuilder(text.length());
        text.codePoints().map(mapping).forEach(out::appendCodePoint);
        return out.toString();
    }

    public static boolean isSpace(int c) {
        return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
    }

    public static String trim(String text, IntPredicate left, IntPredicate right) {
        int start = 0;
        int end = text.length();
        while (start < end && left.test(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (end > start && right.test(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    public static String withoutPrefix(String text, String prefix) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    public static String withoutSuffix(String text, String suffix) {
        return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
    }

    public static String trimSpace(String text) {
        return trim(text, GoStrings::isSpace, GoStrings::isSpace);
    }
}
