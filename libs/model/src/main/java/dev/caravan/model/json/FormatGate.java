package dev.caravan.model.json;

import dev.caravan.model.format.Declarations;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.FormatNeeded;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The format gate keeps what is newer than a cluster's level from being written. At the highest level it costs nothing. */
public final class FormatGate {
    private FormatGate() {}

    /**
     * Throws {@link FormatNeeded} if the value uses a member, an enum constant or a type that the level lacks.
     *
     * @param name what the message calls the value
     */
    public static void require(int level, String name, Object value) {
        if (level < FormatLevel.HIGHEST) {
            check(level, name, value);
        }
    }

    /** The value without its newer members. This is for what a process reports by itself, where no user can be refused. */
    public static <T> T lowered(int level, T value, Class<T> type) {
        if (level >= FormatLevel.HIGHEST) {
            return value;
        }
        try {
            return Json.read(
                    Json.MAPPER
                            .writer()
                            .withAttribute(LaterMembers.LEVEL, level)
                            .writeValueAsBytes(value),
                    type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void check(int level, String path, @Nullable Object value) {
        switch (value) {
            case Collection<?> items -> items.forEach(item -> check(level, path, item));
            case Map<?, ?> entries -> entries.forEach((key, item) -> check(level, path + "." + key, item));
            case Enum<?> constant -> {
                int since = Declarations.since(constant);
                if (since > level) {
                    throw new FormatNeeded(path + " = " + Json.text(constant), since, level);
                }
            }
            case Record record -> members(level, path, record);
            case null, default -> {}
        }
    }

    private static void members(int level, String path, Record record) {
        if (Declarations.since(record.getClass()) > level) {
            throw new FormatNeeded(path, Declarations.since(record.getClass()), level);
        }
        for (RecordComponent member : record.getClass().getRecordComponents()) {
            String place = path + "." + NomadNames.of(member.getName());
            Object value = Declarations.valueIn(record, member);
            if (Declarations.since(member) <= level) {
                check(level, place, value);
            } else if (!Objects.equals(value, Declarations.defaultOf(member))) {
                throw new FormatNeeded(place, Declarations.since(member), level);
            }
        }
    }
}
