package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.driver.ConfigSchema;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** These rules validate a task's driver and its configuration, which Nomad leaves until the task starts. */
final class DriverRules extends BlockRules {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,18}");

    private final TaskGroup group;
    private final Task task;

    DriverRules(TaskGroup group, Task task, JobFindings findings) {
        super(findings);
        this.group = group;
        this.task = task;
    }

    void check() {
        DriverType.named(task.driver()).ifPresentOrElse(type -> config(type.schema()), this::unknownDriver);
    }

    private void config(ConfigSchema schema) {
        block("", task.config(), schema);
        List<String> required = schema.required();
        if (!required.isEmpty()
                && required.stream()
                        .allMatch(key -> task.config().getOrDefault(key, "").equals(""))
                && !findings.isFaulty(task, "Config")) {
            List<String> others = required.subList(1, required.size());
            String unless = others.isEmpty() ? "" : ", unless there is a " + String.join(" or a ", others);
            findings.problem(
                    task, "Config", required.getFirst(), "is required by the " + task.driver() + " driver" + unless);
        }
        for (String key : schema.keysOf(ConfigSchema.Form.PORT_LABELS)) {
            if (task.config().get(key) instanceof List<?> labels) {
                ports(key, labels);
            }
        }
    }

    private void unknownDriver() {
        String driver = task.driver();
        if (!UnsupportedFeatures.ABSENT_DRIVERS.contains(driver)) {
            List<String> names = DriverType.ALL.stream().map(DriverType::name).toList();
            String hint = Phrases.didYouMean(driver, names);
            String fault = driver.isEmpty() ? "the task needs a driver" : "unknown driver " + Phrases.quote(driver);
            findings.problem(task, "Driver", fault + (hint.isEmpty() ? "; use " + Phrases.either(names) : hint));
        }
    }

    private void block(String prefix, Map<?, ?> values, ConfigSchema block) {
        values.forEach((key, value) -> {
            if (findings.isFull()) {
                return;
            }
            ConfigSchema setting = block.keys().get(key.toString());
            if (key.equals("dynamic")) {
                findings.problem(
                        task,
                        "Config",
                        prefix + key,
                        "dynamic blocks do not work inside config, as in Nomad; assign a list instead, as in mount = [for ...]");
            } else if (setting == null) {
                findings.problem(
                        task,
                        "Config",
                        prefix + key,
                        "the %s driver has no setting %s%s"
                                .formatted(
                                        task.driver(),
                                        Phrases.quote(prefix + key),
                                        Phrases.didYouMean(
                                                key.toString(), block.keys().keySet())));
            } else if (!suits(value, setting.form())) {
                findings.problem(
                        task,
                        "Config",
                        prefix + key,
                        "must be " + setting.form().description());
            } else if (setting.form() == ConfigSchema.Form.BLOCK) {
                items(value).forEach(item -> block(prefix + key + ".", (Map<?, ?>) item, setting));
            }
        });
    }

    /** As in HCL, a string, a number and a boolean each stand in for the others where they can. */
    private static boolean suits(@Nullable Object value, ConfigSchema.Form form) {
        boolean deferred = value instanceof String text && text.contains("${");
        return switch (form) {
            case STRING, IGNORED -> value instanceof String || value instanceof Number || value instanceof Boolean;
            case BOOL -> deferred || value instanceof Boolean || "true".equals(value) || "false".equals(value);
            case NUMBER ->
                deferred || WHOLE_NUMBER.matcher(String.valueOf(value)).matches();
            case STRINGS, PORT_LABELS -> value instanceof List<?> items && allStrings(items);
            case MAP ->
                items(value).stream().allMatch(item -> item instanceof Map<?, ?> map && allStrings(map.values()));
            case BLOCK -> items(value).stream().allMatch(item -> item instanceof Map);
        };
    }

    private static boolean allStrings(Collection<?> values) {
        for (Object value : values) {
            if (!suits(value, ConfigSchema.Form.STRING)) {
                return false;
            }
        }
        return true;
    }

    private static List<?> items(@Nullable Object value) {
        return value instanceof List<?> items ? items : Collections.singletonList(value);
    }

    private void ports(String key, List<?> labels) {
        Set<String> declared = Stream.concat(group.networks().stream(), task.resources().networks().stream())
                .flatMap(network -> network.ports().stream())
                .map(Port::label)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        for (Object item : labels) {
            String label = String.valueOf(item);
            if (!label.contains("${") && !declared.contains(label)) {
                findings.problem(
                        task,
                        "Config",
                        key,
                        "the network has no port " + Phrases.quote(label) + Phrases.didYouMean(label, declared));
                return;
            }
        }
    }
}
