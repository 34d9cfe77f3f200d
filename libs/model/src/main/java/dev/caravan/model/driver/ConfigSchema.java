package dev.caravan.model.driver;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A config schema says what a task's {@code config}, or one key in it, may hold.
 *
 * @param keys those of a block
 * @param required keys of a block, of which a job must set at least one
 */
public record ConfigSchema(Form form, Map<String, ConfigSchema> keys, List<String> required) {
    public enum Form {
        STRING("a string"),
        BOOL("true or false"),
        NUMBER("a whole number"),
        STRINGS("a list of strings"),
        /** A list of strings, each of which names a port of the group or the task. */
        PORT_LABELS("a list of strings"),
        MAP("a map of strings"),
        BLOCK("a block"),
        /** A string that Nomad documents and the driver does not act on. A job that sets it gets a warning. */
        IGNORED("a string");

        private final String description;

        Form(String description) {
            this.description = description;
        }

        public String description() {
            return description;
        }
    }

    public List<String> keysOf(Form wanted) {
        return keys.entrySet().stream()
                .filter(key -> key.getValue().form() == wanted)
                .map(Map.Entry::getKey)
                .toList();
    }

    static ConfigSchema block() {
        return new ConfigSchema(Form.BLOCK, Map.of(), List.of());
    }

    /** Adds keys, named with spaces between them. */
    ConfigSchema with(Form held, String names) {
        return with(names, new ConfigSchema(held, Map.of(), List.of()));
    }

    ConfigSchema with(String names, ConfigSchema held) {
        var more = new TreeMap<>(keys);
        for (String name : names.split(" ", -1)) {
            more.put(name, held);
        }
        return new ConfigSchema(form, Collections.unmodifiableMap(more), required);
    }

    ConfigSchema requiring(String... oneOf) {
        return new ConfigSchema(form, keys, List.of(oneOf));
    }
}
