package dev.caravan.e2e.formats;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.caravan.events.cluster.Payload;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.format.Default;
import dev.caravan.model.format.Format;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shapes describe stored and sent types as lines, one for each member, and sort the lines by the format that added them.
 * No line holds the name of a class, so classes can be renamed and moved freely.
 */
final class Shapes {
    private final Map<Class<?>, String> names = new HashMap<>();
    private final Map<Integer, Set<String>> lines = new TreeMap<>();
    private final List<String> mistakes = new ArrayList<>();

    /** @param roots the types that are marked {@link Format} */
    Shapes(Collection<Class<?>> roots, List<Kind<?>> kinds) {
        var since = new LinkedHashMap<Class<?>, Integer>();
        for (Kind<?> kind : kinds) {
            names.putIfAbsent(kind.type(), kind.name());
            since.merge(kind.type(), kind.since(), Math::min);
        }
        for (Class<?> root : roots) {
            String name = root.getAnnotation(Format.class).value();
            if (names.containsValue(name)) {
                mistakes.add("two types are named " + name);
            }
            names.put(root, name);
            since.put(root, Declarations.since(root));
        }
        kinds.forEach(kind -> add(
                kind.since(),
                "kind " + kind.name() + ": <" + names.get(kind.type()) + ">"
                        + kind.publication()
                                .map(it -> ", published in " + it.topic() + " as " + it.member())
                                .orElse("")));
        since.forEach((type, format) -> describe(names.get(type), type, format, List.of()));
    }

    Set<Integer> formats() {
        return lines.keySet();
    }

    Set<String> addedBy(int format) {
        return lines.getOrDefault(format, Set.of());
    }

    /** What is declared in such a way that old data could not be read, or a rename would change it. */
    List<String> mistakes() {
        return mistakes;
    }

    private void describe(String path, Class<?> type, int format, List<Class<?>> within) {
        int since = Math.max(format, Declarations.since(type));
        List<Class<?>> inner = Stream.concat(within.stream(), Stream.of(type)).toList();
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                add(Math.max(since, Declarations.since((Enum<?>) constant)), path + " may be " + Json.text(constant));
            }
        } else if (type.isAnnotationPresent(JsonTypeInfo.class)) {
            variants(path, type, since, inner);
        } else {
            members(path, type, since, inner);
        }
    }

    private void variants(String path, Class<?> type, int since, List<Class<?>> within) {
        JsonTypeInfo info = type.getAnnotation(JsonTypeInfo.class);
        JsonSubTypes.Type[] variants = type.getAnnotation(JsonSubTypes.class).value();
        if (info.use() != JsonTypeInfo.Id.NAME
                || variants.length != type.getPermittedSubclasses().length
                || Stream.of(variants).anyMatch(it -> it.name().isEmpty())) {
            mistakes.add(path + ": each variant needs an explicit name");
        }
        for (JsonSubTypes.Type variant : variants) {
            String place = path + "(" + info.property() + "=" + variant.name() + ")";
            add(Math.max(since, Declarations.since(variant.value())), place);
            describe(place, variant.value(), since, within);
        }
    }

    private void members(String path, Class<?> record, int format, List<Class<?>> within) {
        Map<String, String> written =
                Json.MAPPER
                        .getSerializationConfig()
                        .introspect(Json.MAPPER.constructType(record))
                        .findProperties()
                        .stream()
                        .collect(Collectors.toMap(
                                BeanPropertyDefinition::getInternalName, BeanPropertyDefinition::getName));
        for (RecordComponent member : record.getRecordComponents()) {
            String place = path + "." + written.remove(member.getName());
            int since = Math.max(format, Declarations.since(member));
            Default declared = member.getAnnotation(Default.class);
            boolean nullable = Declarations.isNullable(member);
            if (since > format && !nullable && Declarations.defaultOf(member) == null) {
                mistakes.add(place + ": older data lacks it, so it needs @Default or @Nullable");
            } else if (since > format && nullable && declared != null) {
                mistakes.add(place + ": with both @Default and @Nullable it would change the hash of every job");
            }
            add(
                    since,
                    place + ": " + typeOf(place, member.getAnnotatedType(), since, within)
                            + (declared == null ? "" : " = " + declared.value()));
        }
        written.values().forEach(name -> mistakes.add(path + "." + name + ": is written, but is not a component"));
    }

    private String typeOf(String place, AnnotatedType type, int since, List<Class<?>> within) {
        String optional = type.isAnnotationPresent(Nullable.class) ? "?" : "";
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            String item = typeOf(place, arguments[arguments.length - 1], since, within);
            boolean isMap = ((ParameterizedType) generic.getType()).getRawType() == Map.class;
            return (isMap ? "map of " + item : "list of " + item) + (optional.isEmpty() ? "" : ", or null");
        }
        return plain(place, (Class<?>) type.getType(), since, within) + optional;
    }

    private String plain(String place, Class<?> type, int since, List<Class<?>> within) {
        if (names.containsKey(type)) {
            return "<" + names.get(type) + ">";
        } else if (type == Payload.class) {
            return "a published record";
        } else if (!type.isEnum()
                && Stream.of(type.getMethods()).anyMatch(it -> it.isAnnotationPresent(JsonValue.class))) {
            return "string";
        } else if (within.contains(type)) {
            return "as " + (within.size() - within.indexOf(type)) + " up";
        } else if (type.isEnum() || type.isRecord() || type.isAnnotationPresent(JsonTypeInfo.class)) {
            describe(place, type, since, within);
            return type.isEnum() ? "enum" : "object";
        }
        return switch (type.getSimpleName()) {
            case "String", "URI", "Path" -> "string";
            case "boolean", "Boolean" -> "boolean";
            case "int", "Integer" -> "int32";
            case "long", "Long" -> "int64";
            case "double", "Double" -> "float64";
            case "Duration" -> "nanoseconds";
            case "Instant" -> "time";
            case "byte[]" -> "base64";
            case "Object", "JsonNode", "ObjectNode", "TokenBuffer" -> "any";
            default ->
                throw new IllegalArgumentException(place + " is a " + type.getName() + ", which has no known shape");
        };
    }

    private void add(int format, String line) {
        lines.computeIfAbsent(format, _ -> new TreeSet<>()).add(line);
    }
}
