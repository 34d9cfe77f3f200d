package dev.caravan.model.format;

import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This class reads what the annotations of this package declare. */
public final class Declarations {
    private Declarations() {}

    /** Throws unless the type, or the interface that it is a variant of, has a {@link Format}, and so a pinned shape. */
    public static void requireNamed(Class<?> type) {
        if (!type.isAnnotationPresent(Format.class)
                && Stream.of(type.getInterfaces()).noneMatch(it -> it.isAnnotationPresent(Format.class))) {
            throw new IllegalArgumentException(type.getName() + " is stored or sent, so it needs @Format");
        }
    }

    public static int since(AnnotatedElement element) {
        Since since = element.getAnnotation(Since.class);
        return since == null ? FormatLevel.FIRST : since.value();
    }

    public static int since(Enum<?> constant) {
        try {
            return since(constant.getDeclaringClass().getField(constant.name()));
        } catch (NoSuchFieldException e) {
            throw new LinkageError("an enum constant is a public field", e);
        }
    }

    public static boolean isNullable(RecordComponent member) {
        return member.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    /**
     * What a missing member reads as: its {@link Default}, or null if it may be null, or else its type's empty value.
     * Null also where the type has none, as an id or an enum has not.
     */
    public static @Nullable Object defaultOf(RecordComponent member) {
        Default declared = member.getAnnotation(Default.class);
        if (declared != null) {
            return parse(member.getType(), declared.value());
        }
        return isNullable(member) ? null : empty(member.getType());
    }

    public static @Nullable Object valueIn(Object record, RecordComponent member) {
        try {
            member.getAccessor().setAccessible(true);
            return member.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a record's accessor failed", e);
        }
    }

    private static @Nullable Object empty(Class<?> type) {
        if (type.isRecord()) {
            return ofDefaults(type);
        } else if (type == List.class) {
            return List.of();
        } else if (type == Set.class) {
            return Set.of();
        } else if (type == Map.class) {
            return Map.of();
        } else if (type == String.class) {
            return "";
        }
        return type.isPrimitive() || type == Duration.class ? parse(type, "0") : null;
    }

    private static @Nullable Object ofDefaults(Class<?> record) {
        // A record that is written as one value, as an id is, has no members to leave out.
        if (Stream.of(record.getMethods()).anyMatch(it -> it.isAnnotationPresent(JsonValue.class))) {
            return null;
        }
        RecordComponent[] members = record.getRecordComponents();
        var values = new @Nullable Object[members.length];
        for (int i = 0; i < members.length; i++) {
            values[i] = defaultOf(members[i]);
            if (values[i] == null && !isNullable(members[i])) {
                return null;
            }
        }
        try {
            Constructor<?> canonical = record.getDeclaredConstructor(
                    Stream.of(members).map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(values);
        } catch (ReflectiveOperationException refusesEmptyValues) {
            return null;
        }
    }

    private static Object parse(Class<?> type, String text) {
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                if (((Enum<?>) constant).name().equalsIgnoreCase(text)) {
                    return constant;
                }
            }
        }
        return switch (type.getSimpleName()) {
            case "String" -> text;
            case "boolean", "Boolean" -> Boolean.valueOf(text);
            case "int", "Integer" -> Integer.valueOf(text);
            case "long", "Long" -> Long.valueOf(text);
            case "double", "Double" -> Double.valueOf(text);
            case "Duration" -> text.equals("0") ? Duration.ZERO : Duration.parse("PT" + text);
            default ->
                throw new IllegalArgumentException("\"" + text + "\" cannot be the default of a " + type.getName());
        };
    }
}
