package dev.caravan.jobspec.diff;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * A field diff is one value before and after. A field of type {@code NONE} is context, which tells the reader which
 * block this is.
 */
public record FieldDiff(
        DiffType type,
        String name,
        String old,
        @JsonProperty("New") String next,
        List<String> annotations) {
    FieldDiff annotated(String annotation) {
        return new FieldDiff(type, name, old, next, List.of(annotation));
    }
}
