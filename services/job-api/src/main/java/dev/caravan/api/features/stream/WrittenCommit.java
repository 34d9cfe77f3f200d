package dev.caravan.api.features.stream;

import dev.caravan.events.cluster.Event;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.json.Json;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A written commit is a commit with the JSON of its events, which is made once for all the readers of the stream.
 *
 * @param weight about how many bytes of memory it keeps
 */
public record WrittenCommit(Commit commit, List<WrittenEvent> events, long weight) {
    /** A commit's records take about twice the room of their JSON. */
    private static final int WEIGHT_PER_BYTE = 3;

    private static final int WEIGHT_PER_CHANGE = 1024;

    record WrittenEvent(Event event, ByteBuffer json) {}

    public static WrittenCommit of(Commit commit) {
        List<WrittenEvent> events = PublicEvents.of(commit).stream()
                .map(event -> new WrittenEvent(event, listItem(event)))
                .toList();
        long bytes = events.stream().mapToLong(it -> it.json.capacity()).sum();
        return new WrittenCommit(
                commit,
                events,
                WEIGHT_PER_BYTE * bytes
                        + WEIGHT_PER_CHANGE * (1L + commit.changes().size()));
    }

    /** Gives the JSON with a comma before it. */
    static ByteBuffer listItem(Object event) {
        byte[] json = Json.bytes(event);
        return ByteBuffer.allocate(1 + json.length).put((byte) ',').put(json).flip();
    }
}
