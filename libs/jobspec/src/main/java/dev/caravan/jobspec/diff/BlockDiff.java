package dev.caravan.jobspec.diff;

import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A block diff compares two blocks of one shape, member by member. Either may be absent. Groups and tasks are left to
 * the caller.
 */
final class BlockDiff {
    private final List<FieldDiff> fields = new ArrayList<>();
    private final List<ObjectDiff> objects = new ArrayList<>();

    private BlockDiff() {}

    /** Changed fields only, and without the label, which the caller shows as a heading. */
    static ObjectDiff ofHeaded(String name, @Nullable Object old, @Nullable Object next) {
        BlockDiff diff = compare(old, next);
        diff.fields.removeIf(field -> field.type() == DiffType.NONE
                || field.name().equals(old instanceof Job || next instanceof Job ? "ID" : "Name"));
        return new ObjectDiff(DiffType.of(old, next, !Objects.equals(old, next)), name, diff.fields, diff.objects);
    }

    private static BlockDiff compare(@Nullable Object old, @Nullable Object next) {
        var diff = new BlockDiff();
        Shape shape = Shape.of(Objects.requireNonNull(old == null ? next : old).getClass());
        for (Member member : shape.sortedComponents()) {
            if (member.kind().isScalar()) {
                diff.field(member.jsonName(), scalar(member, old), scalar(member, next));
            } else {
                diff.member(
                        member, old == null ? null : member.valueIn(old), next == null ? null : member.valueIn(next));
            }
        }
        return diff;
    }

    private static @Nullable String scalar(Member member, @Nullable Object record) {
        Object value = record == null ? null : member.scalarIn(record);
        return value == null || value.equals("") ? null : value.toString();
    }

    private void member(Member member, @Nullable Object old, @Nullable Object next) {
        if (Objects.equals(old, next)) {
            return;
        }
        String name = member.jsonName();
        switch (member.kind()) {
            case STRING_MAP, STRINGS_MAP -> flattened(name, old, next, false);
            case FREE_MAP -> {
                var inner = new BlockDiff();
                inner.flattened("", old, next, true);
                object(name, old, next, inner);
            }
            case STRINGS, INTS -> values(name, items(old), items(next));
            case BLOCK -> object(name, old, next, compare(old, next));
            default -> blocks(member, items(old), items(next));
        }
    }

    private void field(String name, @Nullable String old, @Nullable String next) {
        if (old != null || next != null) {
            DiffType type = DiffType.of(old, next, !Objects.equals(old, next));
            fields.add(new FieldDiff(type, name, old == null ? "" : old, next == null ? "" : next, List.of()));
        }
    }

    private void object(String name, @Nullable Object old, @Nullable Object next, BlockDiff inner) {
        if (!inner.fields.isEmpty() || !inner.objects.isEmpty() || old instanceof Record || next instanceof Record) {
            objects.add(new ObjectDiff(DiffType.of(old, next, true), name, inner.fields, inner.objects));
        }
    }

    /** Shows which items came and went; or, where only the order or the repeats differ, each place that changed. */
    private void values(String name, List<?> old, List<?> next) {
        var inner = new BlockDiff();
        var before = new LinkedHashSet<>(old);
        var after = new LinkedHashSet<>(next);
        if (before.equals(after)) {
            inner.flattened(name, old, next, false);
        } else {
            after.forEach(item -> inner.field(name, before.contains(item) ? item.toString() : null, item.toString()));
            before.removeAll(after);
            before.forEach(item -> inner.field(name, item.toString(), null));
        }
        object(name, old.isEmpty() ? null : old, next.isEmpty() ? null : next, inner);
    }

    private void flattened(String name, @Nullable Object old, @Nullable Object next, boolean context) {
        var before = new LinkedHashMap<String, String>();
        var after = new LinkedHashMap<String, String>();
        flatten(name, old, before);
        flatten(name, next, after);
        var keys = new LinkedHashSet<>(after.keySet());
        keys.addAll(before.keySet());
        for (String key : keys) {
            if (context || !Objects.equals(before.get(key), after.get(key))) {
                field(key, before.get(key), after.get(key));
            }
        }
    }

    private static void flatten(String path, @Nullable Object value, Map<String, String> into) {
        if (value instanceof Map<?, ?> entries) {
            new TreeMap<>(entries)
                    .forEach((key, item) ->
                            flatten(path.isEmpty() ? key.toString() : path + "[" + key + "]", item, into));
        } else if (value instanceof List<?> items) {
            for (int i = 0; i < items.size(); i++) {
                flatten(path + "[" + i + "]", items.get(i), into);
            }
        } else if (value != null) {
            into.put(path, value.toString());
        }
    }

    /** Blocks that did not change pair off first, then those of one name. A nameless block is deleted and added. */
    private void blocks(Member member, List<?> old, List<?> next) {
        Shape shape = member.shape();
        if (shape.type() == TaskGroup.class || shape.type() == Task.class) {
            return;
        }
        String name = switch (member.jsonName()) {
            case "ReservedPorts" -> "Static Port";
            case "DynamicPorts" -> "Dynamic Port";
            case "Volumes" -> "Volume";
            default -> shape.type().getSimpleName();
        };
        var gone = new LinkedHashMap<Object, ArrayDeque<Object>>();
        for (Object block : without(old, next)) {
            gone.computeIfAbsent(identity(shape, block), _ -> new ArrayDeque<>())
                    .add(block);
        }
        for (Object block : without(next, old)) {
            ArrayDeque<Object> namesakes = gone.get(identity(shape, block));
            Object former = namesakes == null ? null : namesakes.poll();
            object(name, former, block, compare(former, block));
        }
        gone.values().forEach(blocks -> blocks.forEach(block -> object(name, block, null, compare(block, null))));
    }

    private static Object identity(Shape shape, Object block) {
        Member name = shape.name();
        // A group has one network, so a changed one is the same one.
        return name != null ? String.valueOf(name.valueIn(block)) : block instanceof Network ? "" : block;
    }

    private static List<Object> without(List<?> blocks, List<?> others) {
        var counts = new HashMap<Object, Integer>();
        others.forEach(other -> counts.merge(other, 1, Integer::sum));
        var left = new ArrayList<Object>();
        for (Object block : blocks) {
            if (counts.merge(block, -1, Integer::sum) < 0) {
                left.add(block);
            }
        }
        return left;
    }

    private static List<?> items(@Nullable Object value) {
        return value instanceof Map<?, ?> map
                ? List.copyOf(map.values())
                : value instanceof List<?> list ? list : List.of();
    }
}
