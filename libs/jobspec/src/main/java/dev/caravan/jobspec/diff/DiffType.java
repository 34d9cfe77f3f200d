package dev.caravan.jobspec.diff;

import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/** A diff type says what happened to a job, or to a part of it. */
public enum DiffType {
    NONE("None"),
    ADDED("Added"),
    DELETED("Deleted"),
    EDITED("Edited");

    private final String text;

    DiffType(String text) {
        this.text = text;
    }

    @JsonValue
    public String text() {
        return text;
    }

    static DiffType of(@Nullable Object old, @Nullable Object next, boolean differs) {
        if (!differs) {
            return NONE;
        }
        return old == null ? ADDED : next == null ? DELETED : EDITED;
    }
}
