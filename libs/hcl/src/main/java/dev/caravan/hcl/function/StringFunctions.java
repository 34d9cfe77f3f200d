package dev.caravan.hcl.function;

import dev.caravan.hcl.go.GoStrings;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** These functions work on strings. Lengths and offsets count characters as a reader sees them. */
final class StringFunctions {
    private static final Pattern CHARACTER = Pattern.compile("\\X");

    private StringFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.addText("lower", text -> GoStrings.mapped(text, Character::toLowerCase));
        table.addText("upper", text -> GoStrings.mapped(text, Character::toUpperCase));
        table.addText("title", StringFunctions::title);
        table.addText("chomp", text -> GoStrings.trim(text, _ -> false, c -> c == '\n' || c == '\r'));
        table.addText("trimspace", GoStrings::trimSpace);
        table.add("trim", 2, StringFunctions::trimSet);
        table.add("trimprefix", 2, args -> Value.of(GoStrings.withoutPrefix(args.string(0), args.string(1))));
        table.add("trimsuffix", 2, args -> Value.of(GoStrings.withoutSuffix(args.string(0), args.string(1))));
        table.add("startswith", 2, args -> Value.of(args.string(0).startsWith(args.string(1))));
        table.add("endswith", 2, args -> Value.of(args.string(0).endsWith(args.string(1))));
        table.add(
                "strcontains",
                2,
                args -> Value.of(
                        args.string(1).isEmpty() || cut(args, args.string(1)).size() > 1));
        table.add("strlen", 1, args -> Value.of(characters(args, args.string(0)).size()));
        table.add(
                "strrev",
                1,
                args -> Value.of(
                        String.join("", characters(args, args.string(0)).reversed())));
        table.add("substr", 3, StringFunctions::substring);
        table.add("split", 2, args -> Arguments.listOf(cut(args, args.string(1), args.string(0))));
        table.add("join", 2, HclFunctionTable.MANY, StringFunctions::join);
        table.add("replace", 3, StringFunctions::replace);
        table.add("indent", 2, StringFunctions::indent);
        table.add(
                "format",
                1,
                HclFunctionTable.MANY,
                args -> Value.of(HclPrintf.apply(args, args.values().subList(1, args.count()))));
        table.add("formatlist", 1, HclFunctionTable.MANY, HclPrintf::list);
    }

    private static String title(String text) {
        var out = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            int before = out.isEmpty() ? ' ' : out.codePointBefore(out.length());
            boolean wordStarts =
                    before < 128 ? !Character.isLetterOrDigit(before) && before != '_' : GoStrings.isSpace(before);
            out.appendCodePoint(wordStarts ? Character.toTitleCase(c) : c);
        });
        return out.toString();
    }

    private static Value trimSet(Arguments args) {
        var set = new BitSet();
        args.string(1).codePoints().forEach(set::set);
        args.budget().spend(set.size() / 8);
        return Value.of(GoStrings.trim(args.string(0), set::get, set::get));
    }

    static List<String> characters(Arguments args, String text) {
        args.steps(2L * text.length());
        var characters = new ArrayList<String>();
        for (Matcher next = CHARACTER.matcher(text); next.find(); ) {
            characters.add(next.group());
        }
        return characters;
    }

    private static Value substring(Arguments args) {
        List<String> characters = characters(args, args.string(0));
        int size = characters.size();
        int offset = args.integer(1);
        int length = args.integer(2);
        int start = Math.clamp(offset < 0 ? (long) size + offset : offset, 0, size);
        int end = length < 0 ? size : Math.clamp((long) start + length, 0, size);
        return Value.of(String.join("", characters.subList(start, end)));
    }

    private static List<String> cut(Arguments args, String separator) {
        return cut(args, args.string(0), separator);
    }

    /** An empty separator cuts between all code points. */
    private static List<String> cut(Arguments args, String text, String separator) {
        if (separator.isEmpty()) {
            args.steps(2L * text.length());
            return text.codePoints().mapToObj(Character::toString).toList();
        }
        // The JDK's search may compare the whole separator at every position.
        args.budget().spend((long) text.length() * separator.length() / 16);
        var parts = new ArrayList<String>();
        int start = 0;
        for (int at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, start)) {
            args.steps(2);
            parts.add(text.substring(start, at));
            start = at + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static Value join(Arguments args) {
        var parts = new ArrayList<String>();
        for (int i = 1; i < args.count(); i++) {
            parts.addAll(args.strings(i));
        }
        return joined(args, args.string(0), parts);
    }

    private static Value replace(Arguments args) {
        var parts = new ArrayList<>(cut(args, args.string(1)));
        if (args.string(1).isEmpty()) {
            parts.addFirst("");
            parts.addLast("");
        }
        return joined(args, args.string(2), parts);
    }

    private static Value indent(Arguments args) {
        int spaces = args.integer(0);
        if (spaces < 0) {
            throw args.invalid(0, "the number of spaces cannot be negative");
        }
        args.budget().spendOnText(spaces);
        return joined(args, "\n" + " ".repeat(spaces), cut(args, args.string(1), "\n"));
    }

    private static Value joined(Arguments args, String separator, List<String> parts) {
        args.budget().spendOnText((long) separator.length() * Math.max(0, parts.size() - 1));
        return Value.of(String.join(separator, parts));
    }
}
