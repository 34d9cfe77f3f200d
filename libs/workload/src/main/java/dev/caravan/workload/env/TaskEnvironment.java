package dev.caravan.workload.env;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A task environment holds the variables of a task or a group, and interpolates with them.
 *
 * <p>Interpolation makes one pass: what a variable holds is never read for further references. A reference to
 * something unknown stays as it is written, because it may be meant for a shell or a proxy.
 */
public final class TaskEnvironment {
    private static final Pattern REFERENCE = Pattern.compile("(\\$?)\\$\\{([^${}]++)}");
    private static final Pattern INDEXED = Pattern.compile("(env|attr|meta)\\[\\s*\"([^\"]*)\"\\s*]");

    /** Names with this prefix are made from labels and keys, and are spelt so that a shell can read them. */
    private static final String OWN_PREFIX = "NOMAD_";

    private static final int LONGEST_BEFORE_PLACEMENT = 255;

    private final @Nullable NodeVariables node;
    private final Map<String, String> variables;
    private final Function<String, Optional<String>> preferred;

    /** Without it, each call that interpolates has an allowance of its own. */
    private final @Nullable TextAllowance allowance;

    private TaskEnvironment(@Nullable NodeVariables node, Map<String, String> variables) {
        this(node, variables, _ -> Optional.empty(), null);
    }

    private TaskEnvironment(
            @Nullable NodeVariables node,
            Map<String, String> variables,
            Function<String, Optional<String>> preferred,
            @Nullable TextAllowance allowance) {
        this.allowance = allowance;
        this.preferred = preferred;
        this.node = node;
        this.variables = variables;
    }

    /** What group-level blocks see: nothing of any one task. */
    public static TaskEnvironment ofGroup(Job job, Allocation allocation, Node node) {
        var empty = new TaskEnvironment(new NodeVariables(node, job.region()), Map.of());
        return empty.metered()
                .with(identity(job, allocation, node))
                .with(PortVariables.of(allocation, null))
                .withMeta(job.meta())
                .withMeta(groupOf(job, allocation).meta())
                .withUpstreams(groupOf(job, allocation))
                .unmetered();
    }

    public static TaskEnvironment of(Job job, Allocation allocation, Node node, Task task, TaskFolders folders) {
        return of(job, allocation, node, task, folders, Map.of());
    }

    /** With variables {@code inherited} from the node, such as {@code PATH}, that the task may use and override. */
    public static TaskEnvironment of(
            Job job, Allocation allocation, Node node, Task task, TaskFolders folders, Map<String, String> inherited) {
        return new TaskEnvironment(new NodeVariables(node, job.region()), Map.of())
                .metered()
                .with(inherited)
                .with(identity(job, allocation, node))
                .with(PortVariables.of(allocation, task))
                .with(limits(allocation, task))
                .with(Map.of(
                        "NOMAD_TASK_NAME", task.name(),
                        "NOMAD_ALLOC_DIR", folders.alloc(),
                        "NOMAD_TASK_DIR", folders.local(),
                        "NOMAD_SECRETS_DIR", folders.secrets()))
                .withMeta(job.meta())
                .withMeta(groupOf(job, allocation).meta())
                .withUpstreams(groupOf(job, allocation))
                .withMeta(task.meta())
                .withEnv(task.env())
                .unmetered();
    }

    /**
     * What the job alone settles, for a task or else for the group. Only values that are short, plain text are among it,
     * so that no job can make much work of it.
     */
    public static TaskEnvironment beforePlacement(Job job, TaskGroup group, @Nullable Task task) {
        var known = new TaskEnvironment(null, Map.of())
                .with(Map.of(
                        "NOMAD_GROUP_NAME",
                        group.name(),
                        "NOMAD_NAMESPACE",
                        job.namespace(),
                        "NOMAD_REGION",
                        job.region()));
        // The jobs that a periodic or parameterized one gives rise to have names of their own.
        if (job.periodic() == null && job.parameterizedJob() == null) {
            known = known.with(Map.of("NOMAD_JOB_ID", job.id(), "NOMAD_JOB_NAME", job.name()));
        }
        known = known.with(metaVariables(job.meta())).with(metaVariables(group.meta()));
        if (task != null) {
            known = known.with(Map.of("NOMAD_TASK_NAME", task.name()))
                    .with(metaVariables(task.meta()))
                    .with(task.env());
        }
        known.variables.values().removeIf(it -> it.length() > LONGEST_BEFORE_PLACEMENT || it.contains("${"));
        return known;
    }

    /** What the task's process gets, sorted by name. */
    public Map<String, String> variables() {
        return Collections.unmodifiableMap(new TreeMap<>(variables));
    }

    /** Adds or replaces variables, such as those of a template. Their values are taken literally. */
    public TaskEnvironment with(Map<String, String> more) {
        var all = new HashMap<>(variables);
        more.forEach((name, value) -> all.put(name.startsWith(OWN_PREFIX) ? exportable(name) : name, value));
        return new TaskEnvironment(node, all, preferred, allowance);
    }

    /** Asks {@code answers} first for the value of each reference that is interpolated. */
    public TaskEnvironment preferring(Function<String, Optional<String>> answers) {
        return new TaskEnvironment(node, variables, answers, allowance);
    }

    /** Returns a copy for one thread, whose interpolations share one allowance. Any may throw {@link TooMuchText}. */
    public TaskEnvironment metered() {
        return allowance != null ? this : new TaskEnvironment(node, variables, preferred, new TextAllowance());
    }

    private TaskEnvironment unmetered() {
        return new TaskEnvironment(node, variables, preferred, null);
    }

    /** The value of {@code NOMAD_DC}, {@code attr.kernel.name}, {@code env["a.b"]} and the like. */
    public Optional<String> lookup(String reference) {
        String name = reference.strip();
        Matcher indexed = INDEXED.matcher(name);
        if (indexed.matches()) {
            name = indexed.group(1).equals("env") ? indexed.group(2) : indexed.group(1) + "." + indexed.group(2);
        }
        String ofNode = node == null ? null : node.get(name);
        // Only a dash is forgiven, for labels such as my-port. A shell's ${NOMAD_A:-b} must not find NOMAD_A__b.
        String exported = name.startsWith(OWN_PREFIX) && !variables.containsKey(name) ? name.replace('-', '_') : name;
        return Optional.ofNullable(ofNode != null ? ofNode : variables.get(exported));
    }

    public String interpolate(String text) {
        return replace(text, false);
    }

    public List<String> interpolate(List<String> texts) {
        return texts.stream().map(metered()::interpolate).toList();
    }

    /** Interpolates keys and values. */
    public Map<String, String> interpolate(Map<String, String> texts) {
        var result = new TreeMap<String, String>();
        TaskEnvironment shared = metered();
        new TreeMap<>(texts).forEach((key, value) -> result.put(shared.interpolate(key), shared.interpolate(value)));
        return Collections.unmodifiableMap(result);
    }

    /** Interpolates every key and string of a driver's {@code config}. Here <code>$${x}</code> gives <code>${x}</code>. */
    public Map<String, Object> interpolateConfig(Map<String, Object> config) {
        return metered().configBlock(config);
    }

    private Map<String, Object> configBlock(Map<?, ?> block) {
        var result = new LinkedHashMap<String, Object>();
        block.forEach((key, value) -> {
            if (value != null) {
                result.put(replace(String.valueOf(key), true), configValue(value));
            }
        });
        return result;
    }

    private Object configValue(Object value) {
        return switch (value) {
            case String text -> replace(text, true);
            case Map<?, ?> block -> configBlock(block);
            case List<?> items ->
                items.stream().filter(Objects::nonNull).map(this::configValue).toList();
            default -> value;
        };
    }

    private String replace(String text, boolean escapes) {
        if (!text.contains("${")) {
            return text;
        }
        TextAllowance room = allowance != null ? allowance : new TextAllowance();
        room.spend(text.length());
        return REFERENCE.matcher(text).replaceAll(found -> {
            String dollar = found.group(1);
            String value = escapes && !dollar.isEmpty()
                    ? found.group().substring(1)
                    : preferred
                            .apply(found.group(2))
                            .or(() -> lookup(found.group(2)))
                            .map(dollar::concat)
                            .orElse(found.group());
            room.spend(value.length() - found.group().length());
            return Matcher.quoteReplacement(value);
        });
    }

    private TaskEnvironment withMeta(Map<String, String> meta) {
        return with(metaVariables(interpolate(meta)));
    }

    private static Map<String, String> metaVariables(Map<String, String> resolved) {
        var named = new HashMap<String, String>();
        resolved.forEach((key, value) -> named.put("NOMAD_META_" + key.toUpperCase(Locale.ROOT), value));
        resolved.forEach((key, value) -> named.put("NOMAD_META_" + key, value));
        return named;
    }

    private TaskEnvironment withUpstreams(TaskGroup group) {
        Map<String, String> upstreams = UpstreamVariables.of(group, this);
        return upstreams.isEmpty() ? this : with(upstreams);
    }

    /** An entry may use those of its siblings that are plain text: an {@code env} block has no order to go by. */
    private TaskEnvironment withEnv(Map<String, String> env) {
        var plain = new HashMap<>(env);
        plain.values().removeIf(value -> value.contains("${"));
        var all = new HashMap<>(variables);
        all.putAll(with(plain).interpolate(env));
        return new TaskEnvironment(node, all, preferred, allowance);
    }

    private static Map<String, String> identity(Job job, Allocation allocation, Node node) {
        String id = allocation.id().value();
        var names = new HashMap<String, String>();
        names.put("NOMAD_ALLOC_ID", id);
        names.put("NOMAD_SHORT_ALLOC_ID", id.substring(0, Math.min(8, id.length())));
        names.put("NOMAD_ALLOC_NAME", allocation.name());
        names.put("NOMAD_ALLOC_INDEX", String.valueOf(allocation.index()));
        names.put("NOMAD_GROUP_NAME", allocation.taskGroup());
        names.put("NOMAD_JOB_ID", job.id());
        names.put("NOMAD_JOB_NAME", job.name());
        names.put("NOMAD_NAMESPACE", job.namespace());
        names.put("NOMAD_REGION", job.region());
        names.put("NOMAD_DC", node.datacenter());
        if (!job.parentId().isEmpty()) {
            names.put("NOMAD_JOB_PARENT_ID", job.parentId());
        }
        return names;
    }

    private static Map<String, String> limits(Allocation allocation, Task task) {
        var share = allocation.allocatedResources().tasks().get(task.name());
        if (share == null) {
            return Map.of();
        }
        var limits = new HashMap<String, String>();
        limits.put("NOMAD_CPU_LIMIT", String.valueOf(share.cpu().shares()));
        limits.put("NOMAD_MEMORY_LIMIT", String.valueOf(share.memory().memoryMb()));
        if (share.memory().memoryMaxMb() > 0) {
            limits.put("NOMAD_MEMORY_MAX_LIMIT", String.valueOf(share.memory().memoryMaxMb()));
        }
        limits.put(
                "NOMAD_CPU_CORES",
                share.cpu().reservedCores().stream().map(String::valueOf).collect(Collectors.joining(",")));
        return limits;
    }

    private static String exportable(String name) {
        var out = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i = name.offsetByCodePoints(i, 1)) {
            char c = name.charAt(i);
            out.append(c == '.' || (c < 128 && Character.isLetterOrDigit(c)) ? c : '_');
        }
        return out.toString();
    }

    public static TaskGroup groupOf(Job job, Allocation allocation) {
        return job.group(allocation.taskGroup())
                .orElseThrow(() ->
                        new IllegalArgumentException("job " + job.key() + " has no group " + allocation.taskGroup()));
    }
}
