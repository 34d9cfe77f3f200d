package dev.caravan.agent.driver;

import dev.caravan.model.driver.ConfigSchema;
import dev.caravan.model.driver.ConfigSchema.Form;
import dev.caravan.model.driver.DriverType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task config reads a task's {@code config}, or a block in it, and remembers which keys were read. Asking for a key
 * that the driver's schema lacks, or in another form than it declares, is a bug and throws.
 */
public final class TaskConfig {
    private final String place;
    private final ConfigSchema schema;
    private final Map<?, ?> values;
    private final Set<String> read = new HashSet<>();
    private final List<TaskConfig> inner = new ArrayList<>();

    public TaskConfig(DriverType driver, Map<String, Object> values) {
        this("", driver.schema(), values);
    }

    private TaskConfig(String place, ConfigSchema schema, Map<?, ?> values) {
        this.place = place;
        this.schema = schema;
        this.values = values;
    }

    /** Empty if the key is absent. */
    public String text(String key) throws StartFailure {
        return textOf(key, Form.STRING);
    }

    public String required(String key) throws StartFailure {
        String text = text(key);
        if (text.isEmpty()) {
            throw invalid(key, "is required");
        }
        return text;
    }

    public boolean flag(String key) throws StartFailure {
        return switch (textOf(key, Form.BOOL)) {
            case "true" -> true;
            case "false", "" -> false;
            default -> throw invalid(key, "must be true or false");
        };
    }

    /** 0 if the key is absent. */
    public long number(String key) throws StartFailure {
        String text = textOf(key, Form.NUMBER);
        try {
            return text.isEmpty() ? 0 : new BigDecimal(text).longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw invalid(key, "must be a whole number");
        }
    }

    public List<String> texts(String key) throws StartFailure {
        var texts = new ArrayList<String>();
        for (Object each : items(key, Form.STRINGS, Form.PORT_LABELS)) {
            texts.add(scalar(key, each));
        }
        return texts;
    }

    /** A map, which a job may also write as one or more blocks. */
    public Map<String, String> map(String key) throws StartFailure {
        var merged = new LinkedHashMap<String, String>();
        for (Map<?, ?> block : maps(key, Form.MAP)) {
            for (var entry : block.entrySet()) {
                merged.put(String.valueOf(entry.getKey()), scalar(key, entry.getValue()));
            }
        }
        return merged;
    }

    public List<TaskConfig> blocks(String key) throws StartFailure {
        List<TaskConfig> blocks = maps(key, Form.BLOCK).stream()
                .map(each -> new TaskConfig(place + key + ".", declared(key, Form.BLOCK), each))
                .toList();
        inner.addAll(blocks);
        return blocks;
    }

    public boolean has(String key) {
        return take(key, Form.values()) != null;
    }

    /** The keys that nothing has asked for. */
    public List<String> unread() {
        return Stream.concat(
                        values.keySet().stream()
                                .map(String::valueOf)
                                .filter(key -> !read.contains(key))
                                .map(key -> place + key),
                        inner.stream().flatMap(block -> block.unread().stream()))
                .sorted()
                .toList();
    }

    /** Tells the user of the keys that had no effect. */
    public void reportUnread(Launch launch) {
        if (!unread().isEmpty()) {
            launch.progress().accept("Without effect here: config " + String.join(", ", unread()));
        }
    }

    public StartFailure invalid(String key, String problem) {
        return StartFailure.permanent("config " + place + key + " " + problem);
    }

    private List<Map<?, ?>> maps(String key, Form form) throws StartFailure {
        var maps = new ArrayList<Map<?, ?>>();
        for (Object each : items(key, form)) {
            if (!(each instanceof Map<?, ?> map)) {
                throw invalid(key, "must be a block");
            }
            maps.add(map);
        }
        return maps;
    }

    private String textOf(String key, Form form) throws StartFailure {
        Object value = take(key, form);
        return value == null ? "" : scalar(key, value);
    }

    private List<?> items(String key, Form... forms) {
        Object value = take(key, forms);
        return value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
    }

    private @Nullable Object take(String key, Form... forms) {
        declared(key, forms);
        read.add(key);
        return values.get(key);
    }

    private ConfigSchema declared(String key, Form... forms) {
        ConfigSchema declared = schema.keys().get(key);
        if (declared == null || !List.of(forms).contains(declared.form())) {
            throw new IllegalStateException("DriverType does not declare config " + place + key + " as " + forms[0]);
        }
        return declared;
    }

    private String scalar(String key, @Nullable Object value) throws StartFailure {
        if (value instanceof String || value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        throw invalid(key, "must hold text, a number or a boolean");
    }
}
