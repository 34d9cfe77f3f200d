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
 * An event as one line of history.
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

    private record Told(String jobId, String name, String status, String text, long time) {}

    static EventRow of(Event event) {
        Told told = told(event);
        return new EventRow(
                event.topic(),
                event.type(),
                event.key(),
                event.namespace(),
                told.jobId,
                told.name,
                event.deleted() ? "removed" : told.status,
                told.text,
                event.deleted() ? 0 : told.time);
    }

    Stream<String> texts() {
        return Stream.of(type, key, namespace, jobId, name, status, text);
    }

    private static Told told(Event event) {
        return switch (event.payload().value()) {
            case JobOutline job ->
                new Told(
                        job.id(),
                        job.id(),
                        job.stop() ? "stopped" : Listing.word(job.status()),
                        "version " + job.version() + (job.stable() ? ", stable" : ""),
                        job.jobModifyIndex() == event.index() ? job.submitTime() : 0);
            case Evaluation it ->
                new Told(
                        it.jobId(),
                        it.jobId(),
                        Listing.word(it.status()),
                        it.failedTgAllocs().isEmpty()
                                ? "for " + Json.MAPPER.convertValue(it.triggeredBy(), String.class)
                                : "could not place "
                                        + String.join(", ", it.failedTgAllocs().keySet()),
                        it.modifyTime());
            case Allocation it ->
                new Told(
                        it.jobId(),
                        it.name(),
                        Listing.word(it.clientStatus()),
                        AllocationRow.latest(it),
                        it.modifyTime());
            case Deployment it ->
                new Told(
                        it.jobId(),
                        it.jobId() + " v" + it.jobVersion(),
                        Listing.word(it.status()),
                        it.statusDescription(),
                        it.modifyTime());
            case Node node -> told(node);
            default -> new Told("", event.key(), "", "", 0);
        };
    }

    /** A node's last event need not be of this change, so it gives no time. */
    private static Told told(Node node) {
        String last = node.events().isEmpty() ? "" : node.events().getLast().message();
        return new Told("", node.name(), NodeRow.status(node), last, 0);
    }
}
