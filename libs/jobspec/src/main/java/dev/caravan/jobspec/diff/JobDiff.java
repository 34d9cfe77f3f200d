package dev.caravan.jobspec.diff;

import java.util.List;

/** A job diff holds the changes between two versions, as {@code job plan} and {@code job history -p} show them. */
public record JobDiff(
        DiffType type, String id, List<FieldDiff> fields, List<ObjectDiff> objects, List<GroupDiff> taskGroups) {}
