package dev.caravan.hcl.go;

import dev.caravan.hcl.diagnostic.HclLimits;
import java.util.ArrayDeque;

/**
 * This class bounds what a regular expression compiles to, before it is compiled. The engine unrolls counted repeats,
 * so the few characters of {@code ((a{999}){999}){999}} would fill the heap, and it recurses over the result.
 */
final class PatternSize {
    private static final int LIMIT = 2500;

    private PatternSize() {}

    static long of(String pattern) {
        var outer = new ArrayDeque<Long>();
        long size = 1;
        long last = 0;
        long enclosing = 0;
        int i = 0;
        while (i < pattern.length()) {
            char c = pattern.charAt(i);
            int repeats = c == '{' ? repeats(pattern, i) : -1;
            int next = repeats >= 0 ? pattern.indexOf('}', i) + 1 : atomEnd(pattern, i);
            if (repeats >= 0) {
                size += (last + 1) * Math.max(1, repeats) - last;
                last = (last + 1) * Math.max(1, repeats);
            } else if (c == '(') {
                outer.push(size);
                enclosing += size;
                size = 2;
            } else if (c == ')' && !outer.isEmpty()) {
                // Flags such as (?i) are no atom: a repeat after them applies to what came before.
                last = Math.max(size, isFlags(pattern, i) ? outer.element() : 0);
                enclosing -= outer.element();
                size += outer.pop();
            } else {
                boolean suffix = c == '*' || c == '+' || c == '?' || pattern.startsWith("\\Q\\E", i);
                long own = pattern.startsWith("\\Q", i) ? next - i : 1;
                last = suffix ? last + 1 : 1;
                size += own;
            }
            if (size + enclosing > LIMIT || outer.size() > HclLimits.NESTING || i > 4 * LIMIT) {
                throw new MalformedTextException("the regular expression is too large: the limit is " + LIMIT
                        + " elements, with counted repeats written out");
            }
            i = next;
        }
        return size + enclosing + pattern.length() / 8;
    }

    private static boolean isFlags(String pattern, int close) {
        int i = close - 1;
        while (i >= 0 && "imsU-".indexOf(pattern.charAt(i)) >= 0) {
            i--;
        }
        return pattern.startsWith("(?", i - 1);
    }

    /**
     * Returns the larger count of <code>{n}</code>, <code>{n,}</code> or <code>{n,m}</code>, or -1 if this is none of
     * them.
     */
    private static int repeats(String pattern, int open) {
        int most = -1;
        int number = 0;
        boolean comma = false;
        for (int i = open + 1; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c >= '0' && c <= '9') {
                number = Math.min(10 * number + c - '0', 10 * LIMIT);
                most = Math.max(most, number);
            } else if (c == ',' && !comma && most >= 0) {
                comma = true;
                number = 0;
            } else {
                return c == '}' ? most : -1;
            }
        }
        return -1;
    }

    private static int atomEnd(String pattern, int start) {
        if (pattern.startsWith("\\Q", start)) {
            return after(pattern, "\\E", start + 2);
        }
        if (pattern.charAt(start) == '\\') {
            boolean braced = pattern.startsWith("{", start + 2) && "pPx".indexOf(pattern.charAt(start + 1)) >= 0;
            return braced ? after(pattern, "}", start) : start + 2;
        }
        if (pattern.charAt(start) != '[') {
            return start + 1;
        }
        int i = start + (pattern.startsWith("[^", start) ? 2 : 1);
        int first = i;
        while (i < pattern.length() && (pattern.charAt(i) != ']' || i == first)) {
            boolean named =
                    pattern.startsWith("[:", i) && pattern.indexOf(":]", i, Math.min(pattern.length(), i + 12)) > 0;
            i = named ? after(pattern, ":]", i) : i + (pattern.charAt(i) == '\\' ? 2 : 1);
        }
        return i + 1;
    }

    private static int after(String pattern, String closer, int from) {
        int at = pattern.indexOf(closer, from);
        return at < 0 ? pattern.length() : at + closer.length();
    }
}
