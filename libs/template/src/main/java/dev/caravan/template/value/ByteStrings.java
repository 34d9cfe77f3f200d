package dev.caravan.template.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * This class converts between text and byte strings. Go's strings are bytes, and templates rely on it: they decode key
 * stores from base64. So every string within this library holds one byte in each char, and is decoded only by the
 * functions that work on letters.
 */
public final class ByteStrings {
    private static final int LONGEST_QUOTE = 60;

    private ByteStrings() {}

    public static String encode(String text) {
        return isAscii(text) ? text : of(text.getBytes(UTF_8));
    }

    public static String decode(String bytes) {
        return isAscii(bytes) ? bytes : new String(array(bytes), UTF_8);
    }

    public static String of(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    public static byte[] array(String bytes) {
        return bytes.getBytes(ISO_8859_1);
    }

    /** Returns a name for a message: decoded, in quotes, on one line and short. */
    public static String mention(String bytes) {
        String text = decode(bytes.length() > LONGEST_QUOTE ? bytes.substring(0, LONGEST_QUOTE) + "..." : bytes);
        return '"' + text.replaceAll("\\p{Cntrl}", " ") + '"';
    }

    /** Returns the length of the character at {@code at}. A byte that is not UTF-8 counts as one. */
    public static int width(String bytes, int at) {
        char lead = bytes.charAt(at);
        int width = lead < 0xC2 || lead > 0xF4 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        if (width == 1 || at + width > bytes.length()) {
            return 1;
        }
        for (int i = 1; i < width; i++) {
            if ((bytes.charAt(at + i) & 0xC0) != 0x80) {
                return 1;
            }
        }
        int code = combine(bytes, at, width);
        boolean shortest = code >= (width == 2 ? 0x80 : width == 3 ? 0x800 : 0x10000);
        return shortest && isScalar(code) ? width : 1;
    }

    public static int codePoint(String bytes, int at) {
        int width = width(bytes, at);
        return width > 1 ? combine(bytes, at, width) : bytes.charAt(at) < 0x80 ? bytes.charAt(at) : 0xFFFD;
    }

    public static String ofCodePoint(long codePoint) {
        return encode(Character.toString(isScalar(codePoint) ? (int) codePoint : 0xFFFD));
    }

    private static int combine(String bytes, int at, int width) {
        int code = bytes.charAt(at) & (0x7F >> width);
        for (int i = 1; i < width; i++) {
            code = (code << 6) | (bytes.charAt(at + i) & 0x3F);
        }
        return code;
    }

    private static boolean isScalar(long code) {
        return code >= 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }
}
