package dev.caravan.api.plumbing.filter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.re2j.Pattern;
import dev.caravan.jobspec.rules.RegexpChecker;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** This class parses the {@code filter} parameter of lists, in the expression language that Nomad documents. */
public final class Filter {
    private static final int MAX_LENGTH = 2048;
    private static final int MAX_DEPTH = 32;

    /** Each level multiplies the work. */
    private static final int MAX_LOOPS = 3;

    private final FilterTokens tokens;
    private final RegexpChecker regexps = new RegexpChecker();
    private int depth;
    private int loops;

    private Filter(String text) {
        tokens = new FilterTokens(text);
    }

    /** The result tests an item's JSON. An empty text accepts everything. */
    public static Predicate<Object> parse(String text) {
        if (text.isBlank()) {
            return _ -> true;
        }
        if (text.length() > MAX_LENGTH) {
            throw Refusal.invalid("filter: longer than " + MAX_LENGTH + " characters");
        }
        var parser = new Filter(text);
        Predicate<FilterFieldPath.Bindings> test = parser.either();
        if (!parser.tokens.isAtEnd()) {
            throw parser.tokens.unexpected("\"and\", \"or\" or the end");
        }
        return item -> test.test(new FilterFieldPath.Bindings(Json.tree(item), Map.of()));
    }

    private Predicate<FilterFieldPath.Bindings> either() {
        Predicate<FilterFieldPath.Bindings> test = both();
        while (tokens.take("or")) {
            test = test.or(both());
        }
        return test;
    }

    private Predicate<FilterFieldPath.Bindings> both() {
        Predicate<FilterFieldPath.Bindings> test = operand();
        while (tokens.take("and")) {
            test = test.and(operand());
        }
        return test;
    }

    private Predicate<FilterFieldPath.Bindings> operand() {
        if (++depth > MAX_DEPTH) {
            throw Refusal.invalid("filter: nested more than " + MAX_DEPTH + " deep");
        }
        Predicate<FilterFieldPath.Bindings> test;
        if (tokens.take("not")) {
            test = operand().negate();
        } else if (tokens.take("(")) {
            test = either();
            tokens.expect(")");
        } else if (tokens.take("any")) {
            test = loop(false);
        } else {
            test = tokens.take("all") ? loop(true) : comparison();
        }
        depth--;
        return test;
    }

    /** {@code any Tags as tag {...}}, or with two names for the key and the value. One name over a map is the key. */
    private Predicate<FilterFieldPath.Bindings> loop(boolean all) {
        if (++loops > MAX_LOOPS) {
            throw Refusal.invalid("filter: any and all are nested more than " + MAX_LOOPS + " deep");
        }
        FilterFieldPath over = FilterFieldPath.parse(tokens);
        tokens.expect("as");
        String first = tokens.value("a name").text();
        String second = tokens.take(",") ? tokens.value("a name").text() : "";
        tokens.expect("{");
        Predicate<FilterFieldPath.Bindings> body = either();
        tokens.expect("}");
        loops--;
        return outer -> {
            JsonNode items = over.in(outer);
            Stream<FilterFieldPath.Bindings> rounds = items.isObject()
                    ? items.propertyStream()
                            .map(it -> outer.with(first, TextNode.valueOf(it.getKey()))
                                    .with(second, it.getValue()))
                    : IntStream.range(0, items.size())
                            .mapToObj(i -> second.isEmpty()
                                    ? outer.with(first, items.path(i))
                                    : outer.with(first, IntNode.valueOf(i)).with(second, items.path(i)));
            return all ? rounds.allMatch(body) : rounds.anyMatch(body);
        };
    }

    private Predicate<FilterFieldPath.Bindings> comparison() {
        if (tokens.peek(1).is("in")
                || (tokens.peek(1).is("not") && tokens.peek(2).is("in"))) {
            String value = tokens.value("a value").text();
            boolean negated = tokens.take("not");
            tokens.expect("in");
            return test(FilterFieldPath.parse(tokens), negated, found -> contains(found, value));
        }
        FilterFieldPath selector = FilterFieldPath.parse(tokens);
        if (tokens.take("is")) {
            boolean negated = tokens.take("not");
            if (tokens.take("nil")) {
                return test(selector, negated, found -> found.isNull() || found.isMissingNode());
            }
            tokens.expect("empty");
            return test(
                    selector,
                    negated,
                    found -> found.isContainerNode()
                            ? found.isEmpty()
                            : found.asText("").isEmpty());
        }
        boolean unequal = tokens.take("!=");
        if (unequal || tokens.take("==")) {
            String value = tokens.value("a value").text();
            return test(selector, unequal, found -> equal(found, value));
        }
        boolean negated = tokens.take("not");
        if (tokens.take("contains")) {
            String value = tokens.value("a value").text();
            return test(selector, negated, found -> contains(found, value));
        }
        if (tokens.take("matches")) {
            Pattern pattern = pattern(tokens.value("a regular expression").text());
            return test(
                    selector,
                    negated,
                    found ->
                            found.isTextual() && pattern.matcher(found.asText()).find());
        }
        throw tokens.unexpected("==, !=, is, in, contains or matches");
    }

    private static Predicate<FilterFieldPath.Bindings> test(
            FilterFieldPath selector, boolean negated, Predicate<JsonNode> holds) {
        return bindings -> holds.test(selector.in(bindings)) != negated;
    }

    private static boolean equal(JsonNode found, String value) {
        return found.isValueNode() && !found.isNull() && found.asText().equals(value);
    }

    private static boolean contains(JsonNode found, String value) {
        return found.isTextual()
                ? found.asText().contains(value)
                : found.has(value) || (found.isArray() && found.valueStream().anyMatch(item -> equal(item, value)));
    }

    private Pattern pattern(String text) {
        regexps.mistake(text).ifPresent(mistake -> {
            throw Refusal.invalid("filter: " + mistake);
        });
        return Pattern.compile(text);
    }
}
