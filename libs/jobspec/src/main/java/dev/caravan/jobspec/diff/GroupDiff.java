package dev.caravan.jobspec.diff;

import java.util.List;
import java.util.Map;

/**
 * A group diff holds the changes to one group. {@code updates} counts what the scheduler would do about them, by kind
 * of action.
 */
public record GroupDiff(
        DiffType type,
        String name,
        List<FieldDiff> fields,
        List<ObjectDiff> objects,
        List<TaskDiff> tasks,
        Map<String, Long> updates) {}
