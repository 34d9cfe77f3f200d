package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.hcl.go.GoStrings;
import dev.caravan.template.format.GoQuoting;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;

/** These functions cut, join and search strings. The string to work on comes last, where a pipe puts it. */
final class TemplateStringFunctions {
    private TemplateStringFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.addDecoded("trimSpace sprig_trim", GoStrings::trimSpace);
        table.string("trim sprig_trimAll sprig_trimall", 2, call -> {
            var cut = new BitSet();
            call.text(0).codePoints().forEach(cut::set);
            return ByteStrings.encode(GoStrings.trim(call.text(1), cut::get, cut::get));
        });
        table.string("trimPrefix sprig_trimPrefix", 2, call -> GoStrings.withoutPrefix(call.string(1), call.string(0)));
        table.string("trimSuffix sprig_trimSuffix", 2, call -> GoStrings.withoutSuffix(call.string(1), call.string(0)));
        table.addPredicate("sprig_hasPrefix", 2, call -> call.string(1).startsWith(call.string(0)));
        table.addPredicate("sprig_hasSuffix", 2, call -> call.string(1).endsWith(call.string(0)));
        table.addPredicate("sprig_contains", 2, call -> find(call, call.string(1), call.string(0), 0) >= 0);
        table.add("replaceAll sprig_replace", 3, call -> replace(call, call.string(2), call.string(0), call.string(1)));
        table.add(
                "sprig_repeat",
                2,
                call -> call.out().repeat(call.string(1), call.integer(0)).value());
        table.string("sprig_trunc", 2, call -> {
            String text = call.string(1);
            int length = Math.min(Math.abs(call.clampedInt(0)), text.length());
            return call.clampedInt(0) < 0 ? text.substring(text.length() - length) : text.substring(0, length);
        });
        table.string("sprig_substr", 3, TemplateStringFunctions::substring);
        table.add("indent", 2, TemplateStringFunctions::indent);
        table.add("sprig_indent", 2, call -> indentAll(call, ""));
        table.add("sprig_nindent", 2, call -> indentAll(call, "\n"));
        addSplitting(table);
        addJoining(table);
    }

    private static void addSplitting(TemplateFunctionTable table) {
        table.add("split", 2, call -> {
            String text = call.string(1).isBlank() ? "" : trimSpaceOfBytes(call.string(1));
            return GoValue.strings(text.isEmpty() ? List.of() : split(call, text, call.string(0), -1));
        });
        table.add("sprig_splitList", 2, call -> GoValue.strings(split(call, call.string(1), call.string(0), -1)));
        table.add("sprig_split", 2, call -> numbered(split(call, call.string(1), call.string(0), -1)));
        table.add("sprig_splitn", 3, call -> numbered(split(call, call.string(2), call.string(0), call.clampedInt(1))));
        table.add("splitToMap", 3, call -> {
            GoMap map = GoMap.ofStrings();
            for (String pair : split(call, trimSpaceOfBytes(call.string(2)), call.string(0), -1)) {
                List<String> sides = split(call, pair, call.string(1), 2);
                if (sides.size() == 2) {
                    map.put(sides.get(0), GoValue.of(sides.get(1)));
                }
            }
            return map;
        });
    }

    private static void addJoining(TemplateFunctionTable table) {
        table.add("join", 2, call -> join(call, call.strings(1), call.string(0)));
        table.add("sprig_join", 2, call -> join(call, printed(call, 1), call.string(0)));
        table.string("sprig_toString", 1, call -> call.printed(0));
        table.add("sprig_toStrings", 1, call -> GoValue.strings(printed(call, 0)));
        table.add(
                "sprig_sortAlpha",
                1,
                call -> GoValue.strings(printed(call, 0).stream().sorted().toList()));
        table.add("sprig_cat", 0, ANY, call -> spaced(call, (text, out) -> out.add(text)));
        table.add("sprig_quote", 0, ANY, call -> spaced(call, (text, out) -> GoQuoting.quote(text, '"', false, out)));
        table.add("sprig_squote", 0, ANY, call -> spaced(call, (text, out) -> out.add("'" + text + "'")));
    }

    /** @param most below zero for no limit */
    static List<String> split(FunctionCall call, String text, String separator, int most) {
        var parts = new ArrayList<String>();
        if (most == 0 || (separator.isEmpty() && text.isEmpty())) {
            return parts;
        }
        int from = 0;
        while (parts.size() + 1 != most) {
            call.budget().elements(2);
            int end = separator.isEmpty() ? from + ByteStrings.width(text, from) : find(call, text, separator, from);
            if (end < 0 || (separator.isEmpty() && end == text.length())) {
                break;
            }
            parts.add(text.substring(from, end));
            from = end + separator.length();
        }
        parts.add(text.substring(from));
        return parts;
    }

    private static String trimSpaceOfBytes(String bytes) {
        return ByteStrings.encode(GoStrings.trimSpace(ByteStrings.decode(bytes)));
    }

    /** A search can take the product of the two lengths, so a long needle pays for each place where it could start. */
    static int find(FunctionCall call, String text, String needle, int from) {
        if (needle.length() <= 16) {
            return text.indexOf(needle, from);
        }
        String start = needle.substring(0, 16);
        int at = text.indexOf(start, from);
        while (at >= 0 && !text.startsWith(needle, at)) {
            call.budget().bytes(needle.length());
            at = text.indexOf(start, at + 1);
        }
        return at;
    }

    private static GoValue replace(FunctionCall call, String text, String old, String replacement) {
        TextBuilder out = call.out();
        int from = 0;
        if (old.isEmpty()) {
            split(call, text, "", -1).forEach(character -> out.add(replacement).add(character));
            return out.add(replacement).value();
        }
        for (int at = find(call, text, old, 0); at >= 0; at = find(call, text, old, from)) {
            out.add(text, from, at).add(replacement);
            from = at + old.length();
        }
        return out.add(text, from, text.length()).value();
    }

    private static String substring(FunctionCall call) {
        String text = call.string(2);
        int from = Math.max(0, call.clampedInt(0));
        int to = call.clampedInt(1) < 0 ? text.length() : Math.min(call.clampedInt(1), text.length());
        if (from > to) {
            throw new GoValueException("the start is beyond the end");
        }
        return text.substring(from, to);
    }

    /** Leaves empty lines empty. */
    private static GoValue indent(FunctionCall call) {
        if (call.integer(0) < 0) {
            throw new GoValueException("the number of spaces cannot be negative");
        }
        String text = call.string(1);
        TextBuilder out = call.out();
        for (int i = 0; i < text.length(); i++) {
            boolean starts = (i == 0 || text.charAt(i - 1) == '\n') && text.charAt(i) != '\n';
            (starts ? out.repeat(" ", call.integer(0)) : out).add(text.charAt(i));
        }
        return out.value();
    }

    private static GoValue indentAll(FunctionCall call, String first) {
        String pad = call.out().repeat(" ", call.integer(0)).toString();
        var rest = (GoValue.Str) replace(call, call.string(1), "\n", "\n" + pad);
        return call.out().add(first).add(pad).add(rest.bytes()).value();
    }

    private static GoValue numbered(List<String> parts) {
        GoMap map = GoMap.ofStrings();
        for (int i = 0; i < parts.size(); i++) {
            map.put("_" + i, GoValue.of(parts.get(i)));
        }
        return map;
    }

    private static GoValue join(FunctionCall call, List<String> parts, String separator) {
        TextBuilder out = call.out();
        for (int i = 0; i < parts.size(); i++) {
            out.add(i > 0 ? separator : "").add(parts.get(i));
        }
        return out.value();
    }

    /** Returns the items of a list, or a lone value, as they print. Nils are left out. */
    private static List<String> printed(FunctionCall call, int index) {
        List<GoValue> items = call.get(index) instanceof GoValue.Seq ? call.list(index) : List.of(call.get(index));
        call.budget().elements(items.size());
        return items.stream()
                .filter(item -> !(item instanceof GoValue.Nothing))
                .map(item -> ValuePrinter.text(item, call.budget()))
                .toList();
    }

    private static GoValue spaced(FunctionCall call, BiConsumer<String, TextBuilder> writer) {
        TextBuilder out = call.out();
        String gap = "";
        for (GoValue value : call.values()) {
            if (!(value instanceof GoValue.Nothing)) {
                writer.accept(ValuePrinter.text(value, call.budget()), out.add(gap));
                gap = " ";
            }
        }
        return out.value();
    }
}
