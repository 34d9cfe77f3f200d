package dev.caravan.api.features.openapi;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.model.json.Json;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** This class collects a document's named schemas, which it derives from the records that the API writes. */
final class Schemas {
    private static final String HOME = "#/components/schemas/";

    private final Map<String, ObjectNode> named = new TreeMap<>();
    private final Map<Class<?>, String> names = new HashMap<>();

    Map<String, ObjectNode> all() {
        return named;
    }

    private void define(String name, ObjectNode schema) {
        if (named.putIfAbsent(name, schema) != null) {
            throw new IllegalArgumentException("there are two schemas named " + name);
        }
    }

    ObjectNode ofShape(String shape, Class<?>... classes) {
        return SchemaShapeReader.read(shape, List.of(classes), this);
    }

    private static ObjectNode reference(String name) {
        return Json.MAPPER.createObjectNode().put("$ref", HOME + name);
    }

    /** The members of an object's schema, or of the one that it refers to. */
    ObjectNode membersOf(ObjectNode schema) {
        ObjectNode target = named.get(schema.path("$ref").asText().replace(HOME, ""));
        return target == null ? schema.withObjectProperty("properties") : membersOf(target);
    }

    ObjectNode of(Class<?> type) {
        NamedSchema declared = type.getAnnotation(NamedSchema.class);
        if (declared != null) {
            if (names.putIfAbsent(type, type.getSimpleName()) == null) {
                define(type.getSimpleName(), ofShape(declared.shape(), declared.value()));
            }
            return reference(type.getSimpleName());
        } else if (type.isEnum()) {
            // Not a closed set: a later release may add to it.
            return typed("string").set("examples", Json.MAPPER.<JsonNode>valueToTree(type.getEnumConstants()));
        } else if (type == boolean.class || type == Boolean.class) {
            return typed("boolean");
        } else if (List.of(int.class, Integer.class, long.class, Long.class).contains(type)) {
            return integer();
        } else if (type == double.class || type == Double.class) {
            return typed("number");
        } else if (type == Duration.class) {
            return integer().put("description", "Nanoseconds");
        } else if (type == Instant.class) {
            return typed("string").put("format", "date-time");
        } else if (isText(type)) {
            return typed("string");
        }
        return type.isRecord() && type.getTypeParameters().length == 0 ? record(type) : Json.MAPPER.createObjectNode();
    }

    static ObjectNode typed(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    static ObjectNode integer() {
        return typed("integer").put("format", "int64");
    }

    static ObjectNode orNull(ObjectNode schema) {
        ObjectNode either = Json.MAPPER.createObjectNode();
        either.putArray("anyOf").add(schema).add(typed("null"));
        return either;
    }

    /** No member is required: a request may leave out what has a default, and some replies what is empty. */
    private ObjectNode record(Class<?> type) {
        String known = names.get(type);
        if (known != null) {
            return reference(known);
        }
        String name = nameFor(type);
        ObjectNode schema = typed("object");
        names.put(type, name);
        define(name, schema);
        var components = new HashMap<String, AnnotatedType>();
        for (RecordComponent component : type.getRecordComponents()) {
            components.put(component.getName(), component.getAnnotatedType());
        }
        ObjectNode members = schema.putObject("properties");
        for (BeanPropertyDefinition member : Json.MAPPER
                .getSerializationConfig()
                .introspect(Json.MAPPER.constructType(type))
                .findProperties()) {
            AnnotatedType declared = components.get(member.getInternalName());
            members.set(member.getName(), declared == null ? of(member.getRawPrimaryType()) : member(declared));
        }
        return reference(name);
    }

    private ObjectNode member(AnnotatedType type) {
        ObjectNode schema;
        if (type instanceof AnnotatedParameterizedType generic
                && type.getType() instanceof ParameterizedType parameterized
                && parameterized.getRawType() instanceof Class<?> raw) {
            schema = container(
                    raw, List.of(generic.getAnnotatedActualTypeArguments()).getLast());
        } else {
            schema = of(type.getType() instanceof Class<?> plain ? plain : Object.class);
        }
        return type.isAnnotationPresent(Nullable.class) ? orNull(schema) : schema;
    }

    private ObjectNode container(Class<?> raw, AnnotatedType element) {
        if (Collection.class.isAssignableFrom(raw)) {
            return typed("array").set("items", member(element));
        }
        return Map.class.isAssignableFrom(raw) ? typed("object").set("additionalProperties", member(element)) : of(raw);
    }

    /** {@code JobViews.Stub} is a JobStub. Of two records with one name, the later takes its package's too. */
    private String nameFor(Class<?> type) {
        String name = type.getName().substring(type.getPackageName().length() + 1);
        name = name.replaceAll("(Views?|Resource)?\\$", "");
        String home = type.getPackageName().replace(".edge", "");
        return named.containsKey(name) ? home.substring(home.lastIndexOf('.') + 1) + "." + name : name;
    }

    private static boolean isText(Class<?> type) {
        return type == String.class
                || type == byte[].class
                || type == URI.class
                || Arrays.stream(type.getMethods()).anyMatch(it -> it.isAnnotationPresent(JsonValue.class));
    }
}
