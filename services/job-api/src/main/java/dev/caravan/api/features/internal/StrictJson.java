package dev.caravan.api.features.internal;

import com.fasterxml.jackson.core.JacksonException;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.json.Json;
import dev.caravan.model.json.NomadNames;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This class reads another service's request, and refuses one that lacks a member which may not be null. */
public final class StrictJson {
    private StrictJson() {}

    public static <T> T read(byte @Nullable [] body, Class<T> type) {
        try {
            T value = Json.WITHOUT_DEFAULTS.treeToValue(Body.parse(body).json(), type);
            requireWhole(value, "");
            return value;
        } catch (JacksonException e) {
            throw Refusal.invalid("the request is malformed: " + e.getOriginalMessage());
        }
    }

    private static void requireWhole(@Nullable Object value, String path) {
        switch (value) {
            case null -> throw Refusal.invalid(path + ": must be specified");
            case Collection<?> items -> items.forEach(item -> requireWhole(item, path));
            case Map<?, ?> members -> members.forEach((key, item) -> requireWhole(item, path + "." + key));
            case Record record -> {
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    Object member = Declarations.valueIn(record, component);
                    if (member != null || !Declarations.isNullable(component)) {
                        requireWhole(member, (path.isEmpty() ? "" : path + ".") + NomadNames.of(component.getName()));
                    }
                }
            }
            default -> {}
        }
    }
}
