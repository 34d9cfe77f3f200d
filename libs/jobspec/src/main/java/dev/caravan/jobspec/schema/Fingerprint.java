package dev.caravan.jobspec.schema;

import dev.caravan.model.json.Digest;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A fingerprint digests a record of the model. Members are taken by name, and those that hold their default are left
 * out, so a later member changes no digest. Stored digests depend on this text: never change its form.
 */
public final class Fingerprint {
    /** @param unset the scalar that is left out, if there is one */
    private record Field(
            Member member,
            MethodHandle getter,
            boolean isScalar,
            @Nullable Object unset) {
        static Field of(Member member) {
            boolean isScalar = member.kind().isScalar();
            Object unset = isScalar && !member.isOptional()
                    ? Objects.requireNonNullElse(member.declaredDefault(), member.zero())
                    : null;
            return new Field(member, member.getter(), isScalar, unset);
        }

        /** Null if it holds its default. */
        @Nullable
        Object in(Object record) {
            Object value;
            try {
                value = (Object) getter.invokeExact(record);
            } catch (Throwable e) {
                throw new IllegalStateException("cannot read " + member.jsonName(), e);
            }
            if (isScalar) {
                Object scalar = Member.scalar(value);
                return Objects.equals(scalar, unset) ? null : scalar;
            }
            boolean isEmpty = !(value instanceof Record)
                    && (value instanceof List<?> list
                            ? list.isEmpty()
                            : value instanceof Map<?, ?> map && map.isEmpty());
            return isEmpty ? null : value;
        }
    }

    private static final ClassValue<Field[]> FIELDS = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            return Shape.of(type).sortedComponents().stream().map(Field::of).toArray(Field[]::new);
        }
    };

    private final StringBuilder text = new StringBuilder(1024);

    private Fingerprint() {}

    public static String ofAll(Object record) {
        return of(record, false);
    }

    public static String ofReplacing(Object record) {
        return of(record, true);
    }

    private static String of(Object record, boolean replacingOnly) {
        var fingerprint = new Fingerprint();
        fingerprint.members(record, replacingOnly);
        return Digest.of(fingerprint.text.toString().getBytes(StandardCharsets.UTF_8));
    }

    private void members(Object record, boolean replacingOnly) {
        boolean selective = replacingOnly && Shape.of(record.getClass()).marksReplacing();
        for (Field field : FIELDS.get(record.getClass())) {
            Member member = field.member();
            Object value = selective && !member.replaces() ? null : field.in(record);
            if (value == null) {
                continue;
            }
            int start = text.length();
            text.append(member.jsonName()).append('=');
            int valueStart = text.length();
            value(value, selective);
            boolean allDefaults = member.kind() == MemberKind.BLOCK && text.length() == valueStart + "{}".length();
            if (allDefaults && !member.isOptional()) {
                text.setLength(start);
            }
        }
    }

    private void value(@Nullable Object value, boolean replacingOnly) {
        switch (value) {
            case String string -> text.append(string.length()).append(':').append(string);
            case List<?> items -> {
                text.append('[');
                items.forEach(item -> value(item, replacingOnly));
                text.append(']');
            }
            case Map<?, ?> entries -> {
                text.append('(');
                new TreeMap<>(entries).forEach((key, item) -> {
                    value(key, replacingOnly);
                    value(item, replacingOnly);
                });
                text.append(')');
            }
            case Record record -> {
                text.append('{');
                members(record, replacingOnly);
                text.append('}');
            }
            case null, default -> text.append('#').append(value).append(';');
        }
    }
}
