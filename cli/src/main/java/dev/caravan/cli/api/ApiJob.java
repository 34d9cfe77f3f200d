package dev.caravan.cli.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** This record is what the commands read of a job. One from a list has the summary, and a whole one the groups. */
public record ApiJob(
        String id,
        String namespace,
        String type,
        int priority,
        String status,
        boolean stop,
        long version,
        long createIndex,
        long submitTime,
        List<Group> taskGroups,
        @Nullable Summary jobSummary) {

    public record Group(String name, List<Task> tasks) {}

    /** A task with a lifecycle serves the main ones. */
    public record Task(String name, @Nullable JsonNode lifecycle) {
        public boolean isMain() {
            return lifecycle == null || lifecycle.isNull();
        }
    }

    public record Summary(SortedMap<String, Counts> summary) {}

    public record Counts(int queued, int starting, int running, int failed, int complete, int lost) {}

    public String shownStatus() {
        return stop ? "stopped" : status;
    }
}
