package dev.caravan.events.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.TextId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Derives the JSON Schemas of {@code cluster-events} from the records that are written to it. */
final class EventSchemas {
    private static final String DIALECT = "https://json-schema.org/draft/2020-12/schema";

    private final Map<String, ObjectNode> definitions = new TreeMap<>();
    /** The types that the topic's payloads hold, by member. */
    private final Map<String, Class<?>> payloads;

    private EventSchemas(Map<String, Class<?>> payloads) {
        this.payloads = payloads;
    }

    /** By file name: one for a whole record, and one for the events of each topic. */
    static Map<String, ObjectNode> all() {
        var files = new LinkedHashMap<String, ObjectNode>();
        ArrayNode byTopic = Json.MAPPER.createArrayNode();
        for (String topic : Event.TOPICS) {
            String file = topic.toLowerCase(Locale.ROOT) + ".schema.json";
            files.put(file, ofTopic(topic));
            ObjectNode rule = byTopic.addObject();
            rule.withObject("/if/properties/Topic").put("const", topic);
            rule.putObject("then").put("$ref", file);
        }
        ObjectNode record =
                titled("A record of cluster-events").setAll(new EventSchemas(Map.of()).members(EventFrame.class));
        ObjectNode event =
                record.withObject("/properties/Events").putObject("items").put("type", "object");
        event.putArray("required").add("Topic");
        event.set("allOf", byTopic);
        files.put("record.schema.json", record);
        return files;
    }

    private static ObjectNode ofTopic(String topic) {
        var payloads =
                new TreeMap<String, Class<?>>(topic.equals(Payload.PLAN) ? Map.of(topic, PlanOutcome.class) : Map.of());
        Kind.all()
                .forEach(kind -> kind.publication()
                        .filter(it -> it.topic().equals(topic))
                        .ifPresent(it -> payloads.put(it.member(), kind.type())));
        var schemas = new EventSchemas(payloads);
        ObjectNode schema = titled("An event of the topic " + topic).setAll(schemas.members(Event.class));
        schema.withObject("/properties").putObject("Topic").put("const", topic);
        schema.putObject("$defs").setAll(schemas.definitions);
        return schema;
    }

    private static ObjectNode titled(String title) {
        return object().put("$schema", DIALECT).put("title", title);
    }

    private ObjectNode payload() {
        ObjectNode schema = typed("object");
        if (payloads.size() == 1) {
            payloads.keySet().forEach(schema.putArray("required")::add);
        }
        payloads.forEach((member, type) -> schema.withObject("/properties").set(member, plain(type)));
        return schema;
    }

    private ObjectNode members(Class<?> record) {
        Map<String, String> names =
                Json.MAPPER
                        .getSerializationConfig()
                        .introspect(Json.MAPPER.constructType(record))
                        .findProperties()
                        .stream()
                        .collect(Collectors.toMap(
                                BeanPropertyDefinition::getInternalName, BeanPropertyDefinition::getName));
        ObjectNode schema = typed("object");
        ArrayNode required = schema.putArray("required");
        ObjectNode properties = schema.putObject("properties");
        for (RecordComponent component : record.getRecordComponents()) {
            String name = names.get(component.getName());
            if (name != null) {
                // A later member is left out while it holds its default.
                if (!component.isAnnotationPresent(Since.class)) {
                    required.add(name);
                }
                properties.set(name, of(component.getAnnotatedType()));
            }
        }
        return schema;
    }

    private ObjectNode of(AnnotatedType type) {
        Class<?> raw = (Class<?>)
                (type.getType() instanceof ParameterizedType generic ? generic.getRawType() : type.getType());
        ObjectNode schema = type instanceof AnnotatedParameterizedType generic
                ? container(
                        raw, List.of(generic.getAnnotatedActualTypeArguments()).getLast())
                : plain(raw);
        // A missing id is written as the empty string.
        if (!type.isAnnotationPresent(Nullable.class) || TextId.class.isAssignableFrom(raw)) {
            return schema;
        }
        ObjectNode either = object();
        either.putArray("anyOf").add(schema).add(typed("null"));
        return either;
    }

    private ObjectNode container(Class<?> raw, AnnotatedType element) {
        return Collection.class.isAssignableFrom(raw)
                ? typed("array").set("items", of(element))
                : typed("object").set("additionalProperties", of(element));
    }

    /** An enum's values are examples, not a closed set: a later release may add to them. */
    private ObjectNode plain(Class<?> type) {
        if (type.isEnum()) {
            return typed("string").set("examples", Json.MAPPER.<JsonNode>valueToTree(type.getEnumConstants()));
        } else if (List.of(boolean.class, Boolean.class).contains(type)) {
            return typed("boolean");
        } else if (List.of(int.class, Integer.class, long.class, Long.class).contains(type)) {
            return typed("integer");
        } else if (List.of(double.class, Double.class).contains(type)) {
            return typed("number");
        } else if (type == Duration.class) {
            return typed("integer").put("description", "Nanoseconds");
        } else if (type == Instant.class) {
            return typed("string").put("format", "date-time");
        } else if (type == Payload.class) {
            return payload();
        } else if (type == Event.class) {
            return object();
        } else if (isText(type)) {
            return typed("string");
        }
        return reference(type);
    }

    private static boolean isText(Class<?> type) {
        return type == String.class
                || type == URI.class
                || Arrays.stream(type.getMethods()).anyMatch(it -> it.isAnnotationPresent(JsonValue.class));
    }

    private ObjectNode reference(Class<?> record) {
        if (!record.isRecord()) {
            throw new IllegalStateException(
                    "an event holds a " + record.getName() + ", for which no schema can be made");
        }
        String name =
                record.getName().substring(record.getPackageName().length() + 1).replace('$', '.');
        if (definitions.putIfAbsent(name, object()) == null) {
            definitions.put(name, members(record));
        }
        return object().put("$ref", "#/$defs/" + name);
    }

    private static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
