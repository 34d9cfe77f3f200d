package dev.caravan.cli.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.cli.api.UnplacedGroup;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This record is the API's answer to {@code caravan plan}. */
record DryRunReply(
        Part diff,
        @Nullable Annotations annotations,
        SortedMap<String, UnplacedGroup> failedTgAllocs,
        long jobModifyIndex,
        String warnings) {

    /** A part is a job, group, task or block. A job has an id, and the others have names. */
    record Part(
            String type,
            String id,
            String name,
            List<Field> fields,
            List<Part> objects,
            List<Part> taskGroups,
            List<Part> tasks,
            List<String> annotations) {}

    record Field(
            String type,
            String name,
            String old,
            @JsonProperty("New") String next,
            List<String> annotations) {}

    record Annotations(SortedMap<String, Actions> desiredTgUpdates) {}

    record Actions(int place, int canary, int destructiveUpdate, int inPlaceUpdate, int migrate, int stop, int ignore) {
        List<String> changes() {
            return Stream.of(
                            "start " + place,
                            "start " + canary + " as canaries",
                            "replace " + destructiveUpdate,
                            "update " + inPlaceUpdate + " in place",
                            "move " + migrate,
                            "stop " + stop)
                    .filter(action -> !action.contains(" 0"))
                    .toList();
        }
    }

    Map<String, Actions> actions() {
        return annotations == null ? Map.of() : annotations.desiredTgUpdates();
    }

    boolean changesAnything() {
        return !diff.type().equals("None")
                || actions().values().stream().anyMatch(each -> !each.changes().isEmpty());
    }
}
