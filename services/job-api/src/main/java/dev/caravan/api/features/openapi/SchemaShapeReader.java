package dev.caravan.api.features.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** This reader turns a shape, in the notation of {@code Returns.shape}, into a JSON Schema. */
final class SchemaShapeReader {
    private static final Pattern WORD = Pattern.compile("\\w+|\\S");

    private final Deque<String> words = new ArrayDeque<>();
    private final Deque<Class<?>> classes;
    private final Schemas schemas;

    private SchemaShapeReader(String text, List<Class<?>> classes, Schemas schemas) {
        WORD.matcher(text).results().map(MatchResult::group).forEach(words::add);
        this.classes = new ArrayDeque<>(classes);
        this.schemas = schemas;
    }

    static ObjectNode read(String text, List<Class<?>> classes, Schemas schemas) {
        var reader = new SchemaShapeReader(text, classes, schemas);
        ObjectNode schema = reader.type();
        if (!reader.words.isEmpty()) {
            throw new IllegalArgumentException("unexpected " + reader.words.peek());
        }
        if (!reader.classes.isEmpty()) {
            throw new IllegalArgumentException("the shape has no $ for " + reader.classes.peek());
        }
        return schema;
    }

    private ObjectNode type() {
        ObjectNode schema = single();
        if (skip("+")) {
            ObjectNode members = schemas.membersOf(schema).deepCopy();
            members.setAll(schemas.membersOf(single()));
            schema = Schemas.typed("object").set("properties", members);
        }
        return skip("?") ? Schemas.orNull(schema) : schema;
    }

    private ObjectNode single() {
        String word = words.remove();
        return switch (word) {
            case "integer" -> Schemas.integer();
            case "string", "number", "boolean", "object" -> Schemas.typed(word);
            case "[" -> Schemas.typed("array").set("items", closedBy("]"));
            case "<" -> Schemas.typed("object").set("additionalProperties", closedBy(">"));
            case "{" -> members();
            case "$" -> schemas.of(Objects.requireNonNull(classes.poll(), "the shape has more $ than classes"));
            default -> throw new IllegalArgumentException("unexpected " + word);
        };
    }

    private ObjectNode closedBy(String bracket) {
        ObjectNode schema = type();
        expect(bracket);
        return schema;
    }

    private ObjectNode members() {
        ObjectNode schema = Schemas.typed("object");
        do {
            String name = words.remove();
            expect(":");
            schema.withObjectProperty("properties").set(name, type());
        } while (skip(","));
        expect("}");
        return schema;
    }

    private boolean skip(String word) {
        return word.equals(words.peek()) && words.remove(word);
    }

    private void expect(String word) {
        if (!skip(word)) {
            throw new IllegalArgumentException("expected " + word);
        }
    }
}
