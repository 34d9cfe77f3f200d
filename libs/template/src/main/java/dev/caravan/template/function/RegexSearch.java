package dev.caravan.template.function;

import dev.caravan.hcl.go.GoRegex;
import dev.caravan.hcl.go.MalformedTextException;
import dev.caravan.hcl.go.RegexMatches;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.RenderBudget;
import dev.caravan.template.value.TextBuilder;

/** A regex search steps through a pattern's matches at the budget's expense. It takes and gives byte strings. */
final class RegexSearch {
    private final RenderBudget budget;
    private final String text;
    private final RegexMatches matches;
    private int previousEnd;

    RegexSearch(FunctionCall call, String expression, String bytes) {
        budget = call.budget();
        GoRegex regex = call.context().patterns().computeIfAbsent(ByteStrings.decode(expression), this::compile);
        text = ByteStrings.decode(bytes);
        budget.bytes(regex.price());
        matches = regex.in(text, budget::bytes);
    }

    boolean next() {
        previousEnd = matches.end();
        boolean found = matches.next();
        budget.elements(found ? 2L + matches.groupCount() : 0);
        return found;
    }

    String match() {
        return ByteStrings.encode(text.substring(matches.start(), matches.end()));
    }

    /** Returns the text between the match before and this one. */
    String skipped() {
        return ByteStrings.encode(text.substring(previousEnd, matches.start()));
    }

    /** Returns the text after the last match. */
    String rest() {
        return ByteStrings.encode(text.substring(matches.end()));
    }

    void expand(String replacement, TextBuilder out) {
        budget.bytes(replacement.length());
        matches.expand(ByteStrings.decode(replacement), part -> {
            budget.steps(1);
            out.add(ByteStrings.encode(part));
        });
    }

    private GoRegex compile(String expression) {
        try {
            return GoRegex.compile(expression, size -> budget.steps(200 + 40 * size));
        } catch (MalformedTextException e) {
            throw new GoValueException(e.reason());
        }
    }
}
