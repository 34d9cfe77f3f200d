package dev.caravan.template.function;

import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.TextBuilder;
import java.util.ArrayList;

/** These functions match patterns. Sprig's take the text before the replacement, and consul-template's after. */
final class TemplateRegexFunctions {
    private TemplateRegexFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.addPredicate(
                "regexMatch sprig_regexMatch sprig_mustRegexMatch",
                2,
                call -> search(call, 1).next());
        table.add("regexReplaceAll", 3, call -> replace(call, search(call, 2), call.string(1), true));
        table.add(
                "sprig_regexReplaceAll sprig_mustRegexReplaceAll",
                3,
                call -> replace(call, search(call, 1), call.string(2), true));
        table.add(
                "sprig_regexReplaceAllLiteral sprig_mustRegexReplaceAllLiteral",
                3,
                call -> replace(call, search(call, 1), call.string(2), false));
        table.string("sprig_regexFind sprig_mustRegexFind", 2, call -> {
            RegexSearch search = search(call, 1);
            return search.next() ? search.match() : "";
        });
        table.add("sprig_regexFindAll sprig_mustRegexFindAll", 3, TemplateRegexFunctions::findAll);
        table.add("sprig_regexSplit sprig_mustRegexSplit", 3, TemplateRegexFunctions::split);
        table.addDecoded("sprig_regexQuoteMeta", text -> text.replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0"));
    }

    private static RegexSearch search(FunctionCall call, int text) {
        return new RegexSearch(call, call.string(0), call.string(text));
    }

    private static GoValue replace(FunctionCall call, RegexSearch search, String replacement, boolean expands) {
        TextBuilder out = call.out();
        while (search.next()) {
            out.add(search.skipped());
            if (expands) {
                search.expand(replacement, out);
            } else {
                out.add(replacement);
            }
        }
        return out.add(search.rest()).value();
    }

    private static GoValue findAll(FunctionCall call) {
        RegexSearch search = search(call, 1);
        var matches = new ArrayList<String>();
        while (matches.size() != call.clampedInt(2) && search.next()) {
            matches.add(search.match());
        }
        return GoValue.strings(matches);
    }

    private static GoValue split(FunctionCall call) {
        RegexSearch search = search(call, 1);
        var parts = new ArrayList<String>();
        boolean endsEmpty = false;
        while (call.clampedInt(2) != 0 && parts.size() + 1 != call.clampedInt(2) && search.next()) {
            endsEmpty = search.match().isEmpty();
            if (!endsEmpty || !search.skipped().isEmpty()) {
                parts.add(search.skipped());
            }
        }
        if (call.clampedInt(2) != 0 && !(endsEmpty && search.rest().isEmpty())) {
            parts.add(search.rest());
        }
        return GoValue.strings(parts);
    }
}
