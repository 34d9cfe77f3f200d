package dev.caravan.template.format;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.TextBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/**
 * A verb is one directive of a format, such as {@code %-8.2f}, and writes a single value.
 *
 * @param precision below zero if there is none
 */
record FormatVerb(int letter, String flags, int width, int precision) {
    static final FormatVerb PLAIN = new FormatVerb('v', "", 0, -1);

    boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    boolean isGoSyntax() {
        return letter == 'v' && has('#');
    }

    FormatVerb as(char other) {
        return new FormatVerb(other, flags, width, precision);
    }

    void pad(String bytes, TextBuilder out) {
        pad(bytes, has('0') ? "0" : " ", out);
    }

    /** Each of these three says whether the verb fits such a value. */
    boolean string(String whole, TextBuilder out) {
        String bytes = precision < 0 ? whole : firstCharacters(whole);
        if (letter == 'x' || letter == 'X') {
            String cut = precision < 0 ? whole : whole.substring(0, Math.min(precision, whole.length()));
            HexFormat hex = has(' ') ? HexFormat.ofDelimiter(" ").withPrefix(has('#') ? "0x" : "") : HexFormat.of();
            TextBuilder.checkLength(2L * cut.length());
            String prefix = has('#') && !has(' ') && !cut.isEmpty() ? "0x" : "";
            pad(cased(prefix + hex.formatHex(ByteStrings.array(cut))), out);
        } else if (letter == 'q' && has('#') && bytes.chars().noneMatch(c -> c == '`' || (c < ' ' && c != '\t'))) {
            pad('`' + bytes + '`', out);
        } else if (letter == 'q' || isGoSyntax()) {
            pad(
                    GoQuoting.quote(bytes, '"', has('+'), new TextBuilder(out.budget()))
                            .toString(),
                    out);
        } else if (letter == 's' || letter == 'v') {
            pad(bytes, out);
        } else {
            return false;
        }
        return true;
    }

    boolean integer(long value, TextBuilder out) {
        switch (letter) {
            case 'v', 'd' -> digits(value, 10, "", out);
            case 'b' -> digits(value, 2, has('#') ? "0b" : "", out);
            case 'o' -> digits(value, 8, has('#') && value != 0 ? "0" : "", out);
            case 'O' -> digits(value, 8, "0o", out);
            case 'x', 'X' -> digits(value, 16, has('#') ? "0x" : "", out);
            case 'c' -> pad(ByteStrings.ofCodePoint(value), out);
            case 'q' ->
                pad(
                        GoQuoting.quote(ByteStrings.ofCodePoint(value), '\'', has('+'), new TextBuilder(out.budget()))
                                .toString(),
                        out);
            case 'U' ->
                pad("U+%04X".formatted(value) + (has('#') ? " '" + ByteStrings.ofCodePoint(value) + "'" : ""), out);
            default -> {
                return false;
            }
        }
        return true;
    }

    boolean real(double value, TextBuilder out) {
        Optional<String> written = switch (letter) {
            case 'v', 'g', 'G' -> Optional.of(floating(value, 'g', precision, out));
            case 'e', 'E' -> Optional.of(floating(value, 'e', precision < 0 ? 6 : precision, out));
            case 'f', 'F' -> Optional.of(floating(value, 'f', precision < 0 ? 6 : precision, out));
            default -> Optional.empty();
        };
        if (written.isEmpty()) {
            return false;
        } else if (!Double.isFinite(value)) {
            pad(written.get(), " ", out);
            return true;
        }
        boolean negative = written.get().startsWith("-");
        String digits = cased(written.get().substring(negative ? 1 : 0));
        String sign = sign(negative);
        int zeros = has('0') && !has('-') ? width - sign.length() - digits.length() : 0;
        pad(sign + "0".repeat(Math.max(0, zeros)) + digits, " ", out);
        return true;
    }

    private static String floating(double value, char form, int precision, TextBuilder out) {
        // Exact decimals are dear, and more so with every digit asked for.
        out.budget().steps(8 + Math.abs(Math.getExponent(value + 1)) / 8 + (long) precision * precision / 64);
        return GoFloats.format(value, form, precision);
    }

    private void digits(long value, int radix, String prefix, TextBuilder out) {
        String digits = precision == 0 && value == 0 ? "" : Long.toUnsignedString(value < 0 ? -value : value, radix);
        String sign = sign(value < 0);
        int least = precision >= 0 ? precision : has('0') && !has('-') ? width - sign.length() : 0;
        String zeros = "0".repeat(Math.max(0, least - digits.length()));
        pad(sign + cased((prefix.equals("0") && !zeros.isEmpty() ? "" : prefix) + zeros + digits), " ", out);
    }

    private String sign(boolean negative) {
        return negative ? "-" : has('+') && letter != 'v' ? "+" : has(' ') ? " " : "";
    }

    private String cased(String ascii) {
        return letter == 'X' || letter == 'E' || letter == 'G' ? ascii.toUpperCase(Locale.ROOT) : ascii;
    }

    private String firstCharacters(String bytes) {
        int end = 0;
        for (int taken = 0; taken < precision && end < bytes.length(); taken++) {
            end += ByteStrings.width(bytes, end);
        }
        return bytes.substring(0, end);
    }

    private void pad(String bytes, String filler, TextBuilder out) {
        int missing = width;
        for (int i = 0; missing > 0 && i < bytes.length(); i += ByteStrings.width(bytes, i)) {
            missing--;
        }
        if (has('-')) {
            out.add(bytes).repeat(" ", missing);
        } else {
            out.repeat(filler, missing).add(bytes);
        }
    }
}
