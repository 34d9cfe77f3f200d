package dev.caravan.workload;

import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Service;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A declared service is a {@code service} block with its identity. Blocks that would share one are told apart by an
 * ordinal.
 *
 * @param task null at group level
 */
record DeclaredService(String key, @Nullable String task, Service service) {
    static final int KEY_LENGTH = 12;

    /** These say what to make of a result. Changing them leaves the check, and so its status, alone. */
    private static final List<String> NOT_OF_THE_PROBE = List.of("OnUpdate", "CheckRestart");

    record KeyedCheck(CheckKey key, Check check) {}

    static List<DeclaredService> of(@Nullable String task, List<Service> services) {
        var seen = new HashMap<String, Integer>();
        var declared = new ArrayList<DeclaredService>();
        for (Service service : services) {
            var identity = List.of(Objects.requireNonNullElse(task, ""), service.name(), service.portLabel());
            declared.add(new DeclaredService(key(identity, seen), task, service));
        }
        return declared;
    }

    String sidecarKey() {
        return Digest.ofValue(key + "-sidecar").substring(0, KEY_LENGTH);
    }

    List<KeyedCheck> checks() {
        var seen = new HashMap<String, Integer>();
        var keyed = new ArrayList<KeyedCheck>();
        for (Check check : service.checks()) {
            keyed.add(new KeyedCheck(new CheckKey(key + "-" + key(definition(check), seen)), check));
        }
        return keyed;
    }

    private static String key(Object identity, Map<String, Integer> seen) {
        String digest = Digest.ofValue(identity);
        int ordinal = seen.merge(digest, 1, Integer::sum);
        return (ordinal == 1 ? digest : Digest.ofValue(digest + ordinal)).substring(0, KEY_LENGTH);
    }

    /** Unset fields are left out, so that a release that adds one gives running checks no new identity. */
    private static Map<String, Object> definition(Check check) {
        var fields = new TreeMap<String, Object>();
        Map<?, ?> written = Json.MAPPER.convertValue(check, Map.class);
        written.forEach((name, value) -> {
            if (value != null && !isUnset(value) && !NOT_OF_THE_PROBE.contains(String.valueOf(name))) {
                fields.put(String.valueOf(name), value);
            }
        });
        return fields;
    }

    private static boolean isUnset(Object value) {
        return switch (value) {
            case String text -> text.isEmpty();
            case Number number -> number.longValue() == 0;
            case Boolean flag -> !flag;
            case Collection<?> items -> items.isEmpty();
            case Map<?, ?> entries -> entries.isEmpty();
            default -> false;
        };
    }
}
