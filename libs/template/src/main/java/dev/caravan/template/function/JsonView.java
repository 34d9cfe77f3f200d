package dev.caravan.template.function;

import dev.caravan.template.format.TimeLayout;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.RenderBudget;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A JSON view is one place in an API's answer. What is not there reads as its type's zero, as it does in Go. */
record JsonView(GoValue value, RenderBudget budget) {
    JsonView get(String key) {
        return new JsonView(value instanceof GoMap map ? map.get(key) : GoValue.Nothing.NIL, budget);
    }

    boolean exists() {
        return !(value instanceof GoValue.Nothing);
    }

    String text() {
        return value instanceof GoValue.Str string ? string.bytes() : "";
    }

    long number() {
        return value instanceof GoValue.Int number ? number.value() : 0;
    }

    Stream<JsonView> items() {
        List<GoValue> items = value instanceof GoValue.Seq list ? list.items() : List.of();
        budget.elements(items.size());
        return items.stream().map(item -> new JsonView(item, budget));
    }

    Map<String, JsonView> entries() {
        var entries = new LinkedHashMap<String, JsonView>();
        if (value instanceof GoMap map) {
            budget.elements(map.entries().size());
            map.entries().forEach((key, entry) -> entries.put(key, new JsonView(entry, budget)));
        }
        return entries;
    }

    GoValue strings() {
        return GoValue.strings(items().map(JsonView::text).toList());
    }

    GoValue sortedStrings() {
        return GoValue.strings(items().map(JsonView::text).sorted().toList());
    }

    GoValue stringMap() {
        GoMap map = GoMap.ofStrings();
        entries().forEach((key, entry) -> map.put(key, GoValue.of(entry.text())));
        return map;
    }

    GoValue time() {
        try {
            return new GoValue.Time(TimeLayout.parseRfc3339(text()));
        } catch (DateTimeException _) {
            return new GoValue.Time(TimeLayout.parseRfc3339("0001-01-01T00:00:00Z"));
        }
    }

    StructBuilder as(String type) {
        return new StructBuilder(type, this);
    }

    /** This builder makes a struct, mostly from the members of the same names. */
    static final class StructBuilder {
        private final Map<String, GoValue> fields = new LinkedHashMap<>();
        private final String type;
        private final JsonView from;

        private StructBuilder(String type, JsonView from) {
            this.type = type;
            this.from = from;
        }

        StructBuilder with(String name, GoValue value) {
            from.budget().steps(2);
            fields.put(name, value);
            return this;
        }

        StructBuilder with(String name, String bytes) {
            return with(name, GoValue.of(bytes));
        }

        StructBuilder texts(String... names) {
            Stream.of(names).forEach(name -> with(name, from.get(name).text()));
            return this;
        }

        StructBuilder numbers(String... names) {
            Stream.of(names)
                    .forEach(name -> with(name, GoValue.ofInt(from.get(name).number())));
            return this;
        }

        StructBuilder flag(String name) {
            return with(name, GoValue.of(from.get(name).value().truth()));
        }

        GoValue.Struct build() {
            return new GoValue.Struct(type, fields, null);
        }

        GoValue.Struct printedAs(String text) {
            return new GoValue.Struct(type, fields, text);
        }
    }
}
