package dev.caravan.api.store.delivery;

import dev.caravan.events.Topics;
import dev.caravan.events.cluster.CloudEventHeaders;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.trust.Receipts;
import dev.caravan.ledger.publish.Assignments;
import dev.caravan.ledger.publish.MessageSplitter;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.json.Prewritten;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka message is a part of a commit, or a tick, that is ready to be sealed and sent.
 *
 * @param node the one that it is for, which is its key
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record KafkaMessage(String topic, @Nullable NodeId node, Map<String, String> headers, byte[] value) {
    /** Assignments come first, because a task is waiting for them. */
    public static List<KafkaMessage> of(String timeline, Commit commit, String receipt) {
        var json = new Prewritten();
        commit.changes().forEach(change -> json.add(change.value(), change::json));
        var messages = new ArrayList<>(fitted(
                json,
                splitter -> Assignments.updates(timeline, commit, receipt, splitter).stream()
                        .map(update ->
                                new KafkaMessage(Topics.ASSIGNMENTS, update.nodeId(), Map.of(), json.bytes(update)))));
        messages.addAll(fitted(
                json,
                splitter -> PublicEvents.frames(timeline, commit, splitter).stream()
                        .map(frame -> new KafkaMessage(
                                Topics.CLUSTER_EVENTS, null, headers(frame, receipt), json.bytes(frame)))));
        return messages;
    }

    /** Ticks are sent each second, so that readers notice a lost last message, or a silence. */
    public static List<KafkaMessage> ticks(String timeline, long relayed, String receipt) {
        EventFrame head = PublicEvents.head(timeline, relayed);
        byte[] json = Json.bytes(head);
        return List.of(
                new KafkaMessage(Topics.ASSIGNMENTS, null, Map.of(), json),
                new KafkaMessage(Topics.CLUSTER_EVENTS, null, headers(head, receipt), json));
    }

    /** A message fits unless one record in it is too large by itself. */
    public boolean fits() {
        return value.length <= Topics.MAX_RECORD_BYTES;
    }

    private static Map<String, String> headers(EventFrame frame, String receipt) {
        var headers = new HashMap<>(CloudEventHeaders.of(frame));
        if (!receipt.isEmpty()) {
            headers.put(Receipts.HEADER, receipt);
        }
        return headers;
    }

    /** Nearly every commit fits whole, and then nothing needs measuring. */
    private static List<KafkaMessage> fitted(Prewritten json, Function<MessageSplitter, Stream<KafkaMessage>> pack) {
        List<KafkaMessage> whole = pack.apply(MessageSplitter.WHOLE).toList();
        return whole.stream().allMatch(KafkaMessage::fits)
                ? whole
                : pack.apply(MessageSplitter.forKafka(json::bytes)).toList();
    }
}
