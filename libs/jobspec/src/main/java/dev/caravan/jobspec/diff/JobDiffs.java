package dev.caravan.jobspec.diff;

import dev.caravan.jobspec.schema.Fingerprint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** This class compares versions of a job. */
public final class JobDiffs {
    private JobDiffs() {}

    /** Null stands for no job. Every group is listed, changed or not, and so is every task. */
    public static JobDiff between(@Nullable Job old, @Nullable Job next) {
        Job either = next == null ? old : next;
        if (either == null) {
            return new JobDiff(DiffType.NONE, "", List.of(), List.of(), List.of());
        }
        ObjectDiff own = BlockDiff.ofHeaded(either.id(), old, next);
        var groups = new Namesakes<>(
                old == null ? List.of() : old.taskGroups(),
                next == null ? List.of() : next.taskGroups(),
                TaskGroup::name);
        return new JobDiff(own.type(), own.name(), own.fields(), own.objects(), groups.compare(JobDiffs::group));
    }

    /**
     * Adds what the changes would cause.
     *
     * @param updates by group, how many allocations each action concerns: "create", "create/destroy update", "in-place
     *     update", "ignore", "destroy", "canary" or "migrate". Zeros are left out.
     */
    public static JobDiff annotate(JobDiff diff, Map<String, Map<String, Long>> updates) {
        List<GroupDiff> groups = diff.taskGroups().stream()
                .map(group -> annotate(group, updates.getOrDefault(group.name(), Map.of())))
                .toList();
        return new JobDiff(diff.type(), diff.id(), diff.fields(), diff.objects(), groups);
    }

    private static GroupDiff group(String name, @Nullable TaskGroup old, @Nullable TaskGroup next) {
        ObjectDiff own = BlockDiff.ofHeaded(name, old, next);
        var tasks = new Namesakes<>(
                old == null ? List.of() : old.tasks(), next == null ? List.of() : next.tasks(), Task::name);
        return new GroupDiff(own.type(), name, own.fields(), own.objects(), tasks.compare(JobDiffs::task), Map.of());
    }

    private static TaskDiff task(String name, @Nullable Task old, @Nullable Task next) {
        ObjectDiff own = BlockDiff.ofHeaded(name, old, next);
        boolean replaces =
                old == null || next == null || !Fingerprint.ofReplacing(old).equals(Fingerprint.ofReplacing(next));
        return new TaskDiff(own.type(), name, own.fields(), own.objects(), List.of(), replaces);
    }

    private static GroupDiff annotate(GroupDiff group, Map<String, Long> updates) {
        var counts = new TreeMap<>(updates);
        counts.values().removeIf(count -> count == 0);
        List<FieldDiff> fields =
                group.fields().stream().map(JobDiffs::annotateCount).toList();
        List<TaskDiff> tasks =
                group.tasks().stream().map(task -> annotate(task, group.type())).toList();
        return new GroupDiff(group.type(), group.name(), fields, group.objects(), tasks, counts);
    }

    private static FieldDiff annotateCount(FieldDiff field) {
        if (!field.name().equals("Count")) {
            return field;
        }
        int growth = count(field.next()) - count(field.old());
        return growth == 0 ? field : field.annotated(growth > 0 ? "forces create" : "forces destroy");
    }

    private static int count(String text) {
        return text.isEmpty() ? 0 : Integer.parseInt(text);
    }

    private static TaskDiff annotate(TaskDiff task, DiffType group) {
        if (task.type() == DiffType.NONE) {
            return task;
        }
        String effect = switch (group) {
            case ADDED -> "forces create";
            case DELETED -> "forces destroy";
            case EDITED, NONE -> task.replaces() ? "forces create/destroy update" : "forces in-place update";
        };
        return new TaskDiff(task.type(), task.name(), task.fields(), task.objects(), List.of(effect), task.replaces());
    }

    private interface Comparison<T, D> {
        D of(String name, @Nullable T old, @Nullable T next);
    }

    /** Pairs the blocks of two versions by name. */
    private record Namesakes<T>(List<T> old, List<T> next, Function<T, String> name) {
        <D> List<D> compare(Comparison<T, D> comparison) {
            Map<String, T> before = old.stream().collect(Collectors.toMap(name, block -> block));
            Map<String, T> after = next.stream().collect(Collectors.toMap(name, block -> block));
            var names = new TreeSet<>(before.keySet());
            names.addAll(after.keySet());
            return names.stream()
                    .map(each -> comparison.of(each, before.get(each), after.get(each)))
                    .toList();
        }
    }
}
