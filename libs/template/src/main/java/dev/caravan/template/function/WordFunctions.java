package dev.caravan.template.function;

import dev.caravan.hcl.go.GoStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.TextBuilder;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;

/** These functions change the case of letters, and work on words. */
final class WordFunctions {
    private static final Pattern WORD_BREAK =
            Pattern.compile("[-_\\s]|(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

    private WordFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.addDecoded("toLower sprig_lower", text -> GoStrings.mapped(text, Character::toLowerCase));
        table.addDecoded("toUpper sprig_upper", text -> GoStrings.mapped(text, Character::toUpperCase));
        table.addDecoded("toTitle", text -> initials(text, "'.:", Character::toTitleCase));
        table.addDecoded("sprig_title", text -> initials(text, "", Character::toTitleCase));
        table.addDecoded("sprig_untitle", text -> initials(text, "", Character::toLowerCase));
        table.addDecoded(
                "sprig_swapcase",
                text -> GoStrings.mapped(
                        text, c -> Character.isLowerCase(c) ? Character.toUpperCase(c) : Character.toLowerCase(c)));
        table.addDecoded("sprig_nospace", text -> text.replaceAll("\\p{javaWhitespace}", ""));
        table.addDecoded(
                "sprig_snakecase",
                text -> GoStrings.mapped(WORD_BREAK.matcher(text).replaceAll("_"), Character::toLowerCase));
        table.addDecoded(
                "sprig_kebabcase",
                text -> GoStrings.mapped(WORD_BREAK.matcher(text).replaceAll("-"), Character::toLowerCase));
        table.addDecoded(
                "sprig_camelcase",
                text -> initials(text.replaceAll("[-_]", " "), "", Character::toTitleCase)
                        .replace(" ", ""));
        table.addDecoded("sprig_initials", text -> text.replaceAll("\\s*+(\\S?)\\S*+", "$1"));
        table.string("sprig_plural", 3, call -> call.string(call.integer(2) == 1 ? 0 : 1));
        table.string(
                "sprig_abbrev",
                2,
                call -> call.clampedInt(0) < 4 || call.string(1).length() <= call.clampedInt(0)
                        ? call.string(1)
                        : call.string(1).substring(0, call.clampedInt(0) - 3) + "...");
        table.add("sprig_wrap", 2, WordFunctions::wrap);
    }

    /** @param inner the marks that do not end a word */
    private static String initials(String text, String inner, IntUnaryOperator change) {
        var changed = new StringBuilder(text.length());
        boolean within = false;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            changed.appendCodePoint(within ? c : change.applyAsInt(c));
            within = (within && inner.indexOf(c) >= 0)
                    || Character.isLetterOrDigit(c)
                    || c == '_'
                    || (c > 0x7F && !Character.isSpaceChar(c));
        }
        return changed.toString();
    }

    /** Breaks at spaces only. */
    private static GoValue wrap(FunctionCall call) {
        TextBuilder out = call.out();
        int column = 0;
        for (String word : TemplateStringFunctions.split(call, call.string(1), " ", -1)) {
            boolean breaks = column > 0 && column + 1L + word.length() > call.integer(0);
            out.add(breaks ? "\n" : column > 0 ? " " : "").add(word);
            column = word.length() + (breaks || column == 0 ? 0 : column + 1);
        }
        return out.value();
    }
}
