package dev.caravan.hcl.function;

import dev.caravan.hcl.go.GoRegex;
import dev.caravan.hcl.go.MalformedTextException;
import dev.caravan.hcl.go.RegexMatches;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.hcl.value.ValueWeights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** These functions match RE2 expressions. A search takes time in proportion to pattern size times text size. */
final class RegexFunctions {
    private RegexFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add("regex_replace", 3, RegexFunctions::replace);
        table.add("regex", 2, RegexFunctions::first);
        table.add("regexall", 2, RegexFunctions::all);
    }

    private static Value replace(Arguments args) {
        String text = args.string(0);
        String replacement = args.string(2);
        RegexMatches search = search(args, 1, text);
        var out = new StringBuilder();
        int copied = 0;
        while (next(search, args)) {
            args.budget().spendOnText(replacement.length());
            out.append(text, copied, search.start());
            search.expand(replacement, part -> {
                args.budget().spendOnText(part.length());
                ValueWeights.check(ValueWeights.ofText(out.append(part).length()), 0);
            });
            copied = search.end();
        }
        return Value.of(out.append(text, copied, text.length()).toString());
    }

    private static Value first(Arguments args) {
        RegexMatches search = search(args, 0, args.string(1));
        if (!next(search, args)) {
            throw new ValueException("the pattern matches no part of the string");
        }
        return captures(search, args);
    }

    private static Value all(Arguments args) {
        RegexMatches search = search(args, 0, args.string(1));
        var matches = new ArrayList<Value>();
        while (next(search, args)) {
            matches.add(captures(search, args));
            args.budget().spend(matches.getLast().weight());
        }
        return ListValue.list(matches);
    }

    private static RegexMatches search(Arguments args, int patternIndex, String text) {
        try {
            return GoRegex.compile(args.string(patternIndex), size -> args.steps(20 * size))
                    .in(text, args.budget()::spend);
        } catch (MalformedTextException e) {
            throw args.invalid(patternIndex, e.reason());
        }
    }

    private static boolean next(RegexMatches matches, Arguments args) {
        args.steps(4L + matches.groupCount());
        return matches.next();
    }

    private static Value captures(RegexMatches match, Arguments args) {
        if (!match.namedGroups().isEmpty()) {
            var named = new HashMap<String, Value>();
            match.namedGroups().forEach((name, group) -> named.put(name, capture(match.group(group), args)));
            return MapValue.object(named);
        }
        return match.groupCount() == 0
                ? capture(match.group(0), args)
                : ListValue.tuple(IntStream.rangeClosed(1, match.groupCount())
                        .mapToObj(group -> capture(match.group(group), args))
                        .toList());
    }

    private static Value capture(@Nullable String text, Arguments args) {
        args.budget().spendOnText(text == null ? 0 : text.length());
        return text == null ? Value.NULL : Value.of(text);
    }
}
