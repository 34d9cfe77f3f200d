package dev.caravan.hcl.go;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * This check finds the patterns that RE2/J 1.8 never finishes compiling. They ignore case and cover one of U+1C80 to
 * U+1C88, whose foldings do not lead back to them.
 */
final class CaseFolding {
    static final String REFUSAL = "a pattern that ignores case may not cover U+1C80 to U+1C88";

    private static final int FIRST = 0x1C80;
    private static final int LAST = 0x1C88;
    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*+i");
    private static final Pattern CHARACTER = Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}|([^\\\\])", Pattern.DOTALL);

    private CaseFolding() {}

    /** Any dash counts as a range, in a class or not, so this errs toward true. */
    static boolean wouldHang(String pattern) {
        if (!IGNORES_CASE.matcher(pattern).find()) {
            return false;
        }
        int beforeLast = 0;
        int last = 0;
        for (Matcher next = CHARACTER.matcher(pattern); next.find(); ) {
            int c = next.group(1) == null ? next.group(2).codePointAt(0) : Integer.parseInt(next.group(1), 16);
            if (c >= FIRST && (c <= LAST || (last == '-' && beforeLast <= LAST))) {
                return true;
            }
            beforeLast = last;
            last = c;
        }
        return false;
    }
}
