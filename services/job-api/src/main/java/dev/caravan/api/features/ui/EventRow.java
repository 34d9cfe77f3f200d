package dev.caravan.api.features.ui;

import dev.caravan.events.cluster.Event;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.util.stream.Stream;

/**
 * An event row shows an event as one line of history.
 *
 * @param jobId empty for what belongs to no job
 * @param name what people call the thing
 * @param time in nanoseconds since 1970; 0 where the event does not tell
 */
public record EventRow(
        String topic,
        String type,
        String key,
        String namespace,
        String jobId,
        String name,
        String status,
        String text,
        long time) {

    private record Summary(String jobId, String name, String status, String text, long time) {}

    static EventRow of(Event event) {
        Summary summary = summary(event);
        return new EventRow(
                event.topic(),
                event.type(),
                event.key(),
                event.namespace(),
                summary.jobId,
                summary.name,
                event.deleted() ? "removed" : summary.status,
                summary.text,
                event.deleted() ? 0 : summary.time);
    }

    Stream<String> texts() {
        return Stream.of(type, key, namespace, jobId, name, status, text);
    }

    private static Summary summary(Event event) {
        return switch (event.payload().value()) {
            case JobOutline job ->
                new Summary(
                        job.id(),
                        job.id(),
                        job.stop() ? "stopped" : Listing.word(job.status()),
                        "version " + job.version() + (job.stable() ? ", stable" : ""),
                        job.jobModifyIndex() == event.index() ? job.submitTime() : 0);
            case Evaluation it ->
                new Summary(
                        it.jobId(),
                        it.jobId(),
                        Listing.word(it.status()),
                        it.failedTgAllocs().isEmpty()
                                ? "for " + Json.MAPPER.convertValue(it.triggeredBy(), String.class)
                                : "could not place "
                                        + String.join(", ", it.failedTgAllocs().keySet()),
                        it.modifyTime());
            case Allocation it ->
                new Summary(
                        it.jobId(),
                        it.name(),
                        Listing.word(it.clientStatus()),
                        AllocationRow.latest(it),
                        it.modifyTime());
            case Deployment it ->
                new Summary(
                        it.jobId(),
                        it.jobId() + " v" + it.jobVersion(),
                        Listing.word(it.status()),
                        it.statusDescription(),
                        it.modifyTime());
            case Node node -> summary(node);
            default -> new Summary("", event.key(), "", "", 0);
        };
    }

    /** A node's last event need not be of this change, so it gives no time. */
    private static Summary summary(Node node) {
        String last = node.events().isEmpty() ? "" : node.events().getLast().message();
        return new Summary("", node.name(), NodeRow.status(node), last, 0);
    }
}
