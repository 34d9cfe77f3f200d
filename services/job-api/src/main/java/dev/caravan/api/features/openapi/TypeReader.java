package dev.caravan.api.features.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a type of {@code operations.txt}, whose head gives the notation, into a JSON Schema. */
final class TypeReader {
    private static final Pattern WORD = Pattern.compile("[\\w.$]+|\\S");

    private final Deque<String> words = new ArrayDeque<>();
    private final Schemas schemas;

    private TypeReader(String text, Schemas schemas) {
        WORD.matcher(text).results().map(MatchResult::group).forEach(words::add);
        this.schemas = schemas;
    }

    static ObjectNode read(String text, Schemas schemas) {
        var reader = new TypeReader(text, schemas);
        ObjectNode schema = reader.type();
        if (!reader.words.isEmpty()) {
            throw new IllegalArgumentException("unexpected " + reader.words.peek());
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
            default -> word.contains(".") ? schemas.of(record(word)) : schemas.reference(word);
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

    private static Class<?> record(String name) {
        try {
            return Class.forName("dev.caravan." + name, false, TypeReader.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException("there is no record " + name, e);
        }
    }
}
