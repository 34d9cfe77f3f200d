package dev.caravan.api.store.delivery;

import dev.caravan.events.Topics;
import dev.caravan.events.cluster.CloudEventHeaders;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.ledger.publish.Assignments;
import dev.caravan.ledger.publish.MessageSplitter;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.json.Prewritten;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record that is ready for Kafka.
 *
 * @param node the one that it is for, which is its key
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record Envelope(String topic, @Nullable NodeId node, Map<String, String> headers, byte[] value) {
    /** Assignments come first, because a task is waiting for them. */
    public static List<Envelope> of(String timeline, Commit commit) {
        var json = new Prewritten();
        commit.changes().forEach(change -> json.add(change.value(), change::json));
        var envelopes = new ArrayList<>(fitted(
                json,
                splitter -> Assignments.updates(timeline, commit, splitter).stream()
                        .map(update ->
                                new Envelope(Topics.ASSIGNMENTS, update.nodeId(), Map.of(), json.bytes(update)))));
        envelopes.addAll(fitted(
                json,
                splitter -> PublicEvents.frames(timeline, commit, splitter).stream()
                        .map(frame -> new Envelope(
                                Topics.CLUSTER_EVENTS, null, CloudEventHeaders.of(frame), json.bytes(frame)))));
        return envelopes;
    }

    /** What is sent each second, so that readers notice a lost last record, or a silence. */
    public static List<Envelope> ticks(String timeline, long relayed) {
        EventFrame head = PublicEvents.head(timeline, relayed);
        byte[] json = Json.bytes(head);
        return List.of(
                new Envelope(Topics.ASSIGNMENTS, null, Map.of(), json),
                new Envelope(Topics.CLUSTER_EVENTS, null, CloudEventHeaders.of(head), json));
    }

    /** Only a single thing that is too large by itself does not. */
    public boolean fits() {
        return value.length <= Topics.MAX_RECORD_BYTES;
    }

    /** Nearly every commit fits whole, and then nothing needs measuring. */
    private static List<Envelope> fitted(Prewritten json, Function<MessageSplitter, Stream<Envelope>> pack) {
        List<Envelope> whole = pack.apply(MessageSplitter.WHOLE).toList();
        return whole.stream().allMatch(Envelope::fits)
                ? whole
                : pack.apply(MessageSplitter.forKafka(json::bytes)).toList();
    }
}
