package dev.caravan.template.syntax;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.Locale;
import java.util.OptionalLong;

/** This class parses Go's literals. */
public final class GoLiterals {
    private static final int LONGEST_NUMBER = 400;

    private GoLiterals() {}

    /** Parses an integer in any of Go's bases, if it is one and fits. */
    public static OptionalLong integer(String written) {
        if (written.length() > LONGEST_NUMBER || written.contains("__") || written.endsWith("_")) {
            return OptionalLong.empty();
        }
        String sign = written.startsWith("-") || written.startsWith("+") ? written.substring(0, 1) : "";
        String digits = written.substring(sign.length()).toLowerCase(Locale.ROOT);
        int prefix = digits.length() > 2 && digits.charAt(0) == '0' ? "xob".indexOf(digits.charAt(1)) : -1;
        int radix = prefix >= 0 ? new int[] {16, 8, 2}[prefix] : digits.startsWith("0") ? 8 : 10;
        if (digits.startsWith("_") || digits.contains("-") || digits.contains("+")) {
            return OptionalLong.empty();
        }
        try {
            return OptionalLong.of(
                    Long.parseLong(sign + digits.substring(prefix >= 0 ? 2 : 0).replace("_", ""), radix));
        } catch (NumberFormatException _) {
            return OptionalLong.empty();
        }
    }

    static GoValue number(String written) {
        OptionalLong whole = integer(written);
        if (whole.isPresent()) {
            return GoValue.ofInt(whole.getAsLong());
        }
        String plain = written.replace("_", "").toLowerCase(Locale.ROOT);
        boolean fraction = plain.contains("x") ? plain.contains("p") : plain.contains(".") || plain.contains("e");
        if (fraction && plain.length() <= LONGEST_NUMBER && !plain.endsWith("d") && !plain.endsWith("f")) {
            try {
                double value = Double.parseDouble(plain);
                if (Double.isFinite(value)) {
                    return new GoValue.Real(value);
                }
            } catch (NumberFormatException _) {
                // The number is refused below.
            }
        }
        throw new GoValueException(ByteStrings.mention(written) + " is not an integer of 64 bits or a float");
    }

    static GoValue character(String quoted) {
        String bytes = string(quoted);
        if (bytes.isEmpty() || ByteStrings.width(bytes, 0) != bytes.length()) {
            throw new GoValueException("single quotes hold one character; a string needs double quotes");
        }
        return GoValue.ofInt(bytes.length() == 1 ? bytes.charAt(0) : ByteStrings.codePoint(bytes, 0));
    }

    static String string(String quoted) {
        String body = quoted.substring(1, quoted.length() - 1);
        if (quoted.charAt(0) == '`') {
            return body.replace("\r", "");
        }
        var bytes = new StringBuilder();
        int i = 0;
        while (i < body.length()) {
            if (body.charAt(i) == '\\') {
                i = escape(body, i + 1, quoted.charAt(0), bytes);
            } else {
                bytes.append(body.charAt(i++));
            }
        }
        return bytes.toString();
    }

    private static int escape(String body, int at, char quote, StringBuilder bytes) {
        char c = body.charAt(at);
        int simple = "abfnrtv\\".indexOf(c);
        if (simple >= 0 || c == quote) {
            bytes.append(simple >= 0 ? "\007\b\f\n\r\t\013\\".charAt(simple) : c);
            return at + 1;
        }
        boolean octal = c >= '0' && c <= '3';
        boolean unicode = c == 'u' || c == 'U';
        int from = octal ? at : at + 1;
        int end = from + (octal ? 3 : c == 'x' ? 2 : c == 'u' ? 4 : 8);
        long code = octal || unicode || c == 'x' ? digits(body, from, end, octal ? 8 : 16) : -1;
        if (code < 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
            throw new GoValueException("this string has an invalid escape; write \\\\ for a backslash, or use `...`");
        }
        bytes.append(unicode ? ByteStrings.ofCodePoint(code) : String.valueOf((char) code));
        return end;
    }

    private static long digits(String body, int from, int end, int radix) {
        long code = 0;
        for (int i = from; i < end; i++) {
            int digit = i < body.length() ? Character.digit(body.charAt(i), radix) : -1;
            if (digit < 0) {
                return -1;
            }
            code = code * radix + digit;
        }
        return code;
    }
}
