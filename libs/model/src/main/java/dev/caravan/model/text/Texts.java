package dev.caravan.model.text;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * This class keeps text well-formed. A Java string can hold half of a surrogate pair, which no UTF-8 can spell, and
 * which {@code substring} makes out of any emoji that it cuts through.
 */
public final class Texts {
    /** These words follow the name of a value that is not well-formed. */
    public static final String ILL_FORMED =
            "holds half of a surrogate pair (\\ud800 to \\udfff), which is no character";

    private Texts() {}

    /** The start of the text, with at most so many UTF-16 units and only whole characters. */
    public static String cut(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, most > 0 && Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most);
    }

    /** As {@link #cut}, with three dots after a text that was cut. */
    public static String shortened(String text, int most) {
        return text.length() <= most ? text : cut(text, most) + "...";
    }

    public static boolean isWellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
                return false;
            }
        }
        return true;
    }

    /** Whether all strings are, in a value that is made of lists and maps. */
    public static boolean isWellFormedThroughout(@Nullable Object value) {
        return switch (value) {
            case String text -> isWellFormed(text);
            case Collection<?> items -> items.stream().allMatch(Texts::isWellFormedThroughout);
            case Map<?, ?> entries ->
                isWellFormedThroughout(entries.keySet()) && isWellFormedThroughout(entries.values());
            case null, default -> true;
        };
    }

    /** The text with U+FFFD for each half of a pair. This is for text that cannot be refused. */
    public static String wellFormed(String text) {
        return isWellFormed(text) ? text : text.replaceAll("\\p{Cs}", "\uFFFD");
    }
}
