package dev.caravan.jobspec.diff;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;

/** A task diff holds the changes to one task. {@code replaces} says that they cannot be made in place. */
public record TaskDiff(
        DiffType type,
        String name,
        List<FieldDiff> fields,
        List<ObjectDiff> objects,
        List<String> annotations,
        @JsonIgnore boolean replaces) {}
