package dev.caravan.template.format;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.TextBuilder;
import java.util.List;
import java.util.OptionalInt;

/** This class is Go's {@code fmt.Sprintf}, which writes a mistake into its output rather than fail. */
public final class GoPrintf {
    private static final int WIDEST = 1_000_000;

    private final String format;
    private final List<GoValue> arguments;
    private final TextBuilder out;
    private int at;
    private int next;
    private boolean reordered;
    private boolean badIndex;

    private GoPrintf(String format, List<GoValue> arguments, TextBuilder out) {
        this.format = format;
        this.arguments = arguments;
        this.out = out;
    }

    public static TextBuilder format(String format, List<GoValue> arguments, TextBuilder out) {
        new GoPrintf(format, arguments, out).run();
        return out;
    }

    private void run() {
        while (at < format.length()) {
            if (skip('%')) {
                directive();
            } else {
                out.add(format.charAt(at++));
            }
        }
        if (!reordered && next < arguments.size()) {
            out.add("%!(EXTRA ");
            for (int i = next; i < arguments.size(); i++) {
                GoValue extra = arguments.get(i);
                out.add(i > next ? ", " : "").add(extra instanceof GoValue.Nothing ? "" : extra.type() + "=");
                ValuePrinter.print(extra, out);
            }
            out.add(')');
        }
    }

    private void directive() {
        badIndex = false;
        int start = at;
        while (at < format.length() && "+-# 0".indexOf(format.charAt(at)) >= 0) {
            at++;
        }
        String flags = at - start > 5 ? distinct(format.substring(start, at)) : format.substring(start, at);
        index();
        int width = skip('*') ? starred("%!(BADWIDTH)").orElse(0) : number();
        int precision = -1;
        if (at + 1 < format.length() && skip('.')) {
            index();
            precision = skip('*') ? starred("%!(BADPREC)").orElse(-1) : number();
        }
        index();
        if (at >= format.length()) {
            out.add("%!(NOVERB)");
            return;
        }
        int letter = ByteStrings.codePoint(format, at);
        at += ByteStrings.width(format, at);
        if (letter == '%') {
            out.add('%');
        } else if (badIndex || next >= arguments.size()) {
            out.add("%!").add(ByteStrings.ofCodePoint(letter)).add(badIndex ? "(BADINDEX)" : "(MISSING)");
        } else {
            var verb = new FormatVerb(letter, width < 0 ? flags + "-" : flags, Math.abs(width), precision);
            new ValuePrinter(verb, out).write(arguments.get(next++), 0);
        }
    }

    private static String distinct(String flags) {
        return flags.chars()
                .distinct()
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** Reads an {@code [n]}, which chooses the next argument. */
    private void index() {
        if (skip('[')) {
            reordered = true;
            int position = number();
            if (skip(']') && position >= 1 && position <= arguments.size()) {
                next = position - 1;
            } else {
                badIndex = true;
            }
        }
    }

    private OptionalInt starred(String complaint) {
        if (next < arguments.size()
                && arguments.get(next++) instanceof GoValue.Int given
                && given.value() >= -WIDEST
                && given.value() <= WIDEST) {
            return OptionalInt.of((int) given.value());
        }
        out.add(complaint);
        return OptionalInt.empty();
    }

    private int number() {
        int number = 0;
        while (at < format.length() && format.charAt(at) >= '0' && format.charAt(at) <= '9') {
            number = Math.min(WIDEST, 10 * number + format.charAt(at++) - '0');
        }
        return number;
    }

    private boolean skip(char wanted) {
        boolean found = at < format.length() && format.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }
}
