package dev.caravan.template.format;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.TextBuilder;
import java.util.HexFormat;

/** This class writes strings as Go literals. */
public final class GoQuoting {
    private static final HexFormat HEX = HexFormat.of();

    private GoQuoting() {}

    public static TextBuilder quote(String bytes, char quote, boolean asciiOnly, TextBuilder out) {
        out.add(quote);
        for (int i = 0; i < bytes.length(); i += ByteStrings.width(bytes, i)) {
            int width = ByteStrings.width(bytes, i);
            int c = width == 1 ? bytes.charAt(i) : ByteStrings.codePoint(bytes, i);
            int named = "\007\b\f\n\r\t\013\\".indexOf(c);
            if (named >= 0 || c == quote) {
                out.add('\\').add(named >= 0 ? "abfnrtv\\".charAt(named) : quote);
            } else if (width == 1 && (c < ' ' || c > '~')) {
                out.add("\\x").add(HEX.toHexDigits((byte) c));
            } else if (width == 1 || (!asciiOnly && isPrintable(c))) {
                out.add(bytes, i, i + width);
            } else {
                out.add(c > 0xFFFF ? "\\U" + HEX.toHexDigits(c) : "\\u" + HEX.toHexDigits((char) c));
            }
        }
        return out.add(quote);
    }

    public static boolean isPrintable(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> codePoint == ' ';
            default -> true;
        };
    }
}
