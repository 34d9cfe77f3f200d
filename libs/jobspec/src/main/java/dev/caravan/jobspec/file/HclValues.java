package dev.caravan.jobspec.file;

import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.jobspec.draft.FreeValues;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.jobspec.schema.MemberKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * This class converts HCL's values to those of a block draft. Each method throws {@link ValueException} where it
 * cannot.
 */
final class HclValues {
    private static final Map<MemberKind, Function<Value, Object>> CONVERSIONS = new EnumMap<>(MemberKind.class);

    static {
        for (MemberKind kind : MemberKind.values()) {
            CONVERSIONS.put(kind, value -> as(kind, value));
        }
    }

    private HclValues() {}

    static Function<Value, Object> to(MemberKind kind) {
        return Objects.requireNonNull(CONVERSIONS.get(kind));
    }

    static Object as(MemberKind kind, Value value) {
        return switch (kind) {
            case STRING -> value.asString();
            case BOOL -> value.asBool();
            case INT -> value.asLong();
            case DURATION -> nanos(value);
            case STRINGS -> list(MemberKind.STRING, value);
            case INTS -> list(MemberKind.INT, value);
            case STRING_MAP, STRINGS_MAP -> map(entryOf(kind), value);
            case FREE_MAP -> {
                if (value.depth() > FreeValues.MAX_DEPTH) {
                    throw new ValueException("it is nested more than " + FreeValues.MAX_DEPTH + " deep");
                }
                yield Objects.requireNonNull(free(value));
            }
            case BLOCK, BLOCKS, BLOCK_MAP -> throw new IllegalArgumentException("a block is not a value");
        };
    }

    static MemberKind entryOf(MemberKind map) {
        return map == MemberKind.STRINGS_MAP ? MemberKind.STRINGS : MemberKind.STRING;
    }

    private static long nanos(Value value) {
        if (value instanceof Value.Num) {
            return value.asLong();
        }
        String text = value.asString();
        return Durations.parse(text)
                .orElseThrow(() -> new ValueException(
                        Phrases.quote(text) + " is not a duration such as \"10s\", \"5m\" or \"1h30m\""))
                .toNanos();
    }

    private static List<Object> list(MemberKind kind, Value value) {
        var items = new ArrayList<Object>();
        for (Value item : value.asList()) {
            items.add(as(kind, item));
        }
        return List.copyOf(items);
    }

    /** HCL1's JSON form writes a map as a list of objects. */
    private static Map<String, Object> map(MemberKind kind, Value value) {
        var entries = new LinkedHashMap<String, Object>();
        for (Value part : value instanceof ListValue ? value.asList() : List.of(value)) {
            part.asMap().forEach((key, entry) -> {
                if (!entry.isNull()) {
                    entries.put(key, as(kind, entry));
                }
            });
        }
        return Collections.unmodifiableMap(entries);
    }

    private static @Nullable Object free(Value value) {
        return switch (value) {
            case Value.Null _ -> null;
            case Value.Bool(boolean truth) -> truth;
            case Value.Str(String text) -> text;
            case Value.Num(BigDecimal number) -> {
                if (!Double.isFinite(number.doubleValue())) {
                    throw new ValueException("it holds a number that is too large");
                }
                yield FreeValues.number(number);
            }
            case ListValue seq ->
                seq.asList().stream().<@Nullable Object>map(HclValues::free).toList();
            case MapValue object -> {
                var entries = new LinkedHashMap<String, Object>();
                object.asMap().forEach((key, entry) -> entries.computeIfAbsent(key, _ -> free(entry)));
                yield Collections.unmodifiableMap(entries);
            }
        };
    }
}
