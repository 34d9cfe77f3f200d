package dev.caravan.jobspec.diff;

import java.util.List;

/** An object diff holds the changes within one block or list. */
public record ObjectDiff(DiffType type, String name, List<FieldDiff> fields, List<ObjectDiff> objects) {}
