package dev.caravan.events.cluster;

import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Publication;
import java.util.List;
import java.util.stream.Stream;

/**
 * An event is one record's state after a commit, framed as in Nomad's {@code /v1/event/stream}.
 *
 * @param type what caused it, such as {@code JobRegistered} or {@code AllocationUpdated}
 * @param filterKeys further keys that a subscription matches: the job's id, the deployment's
 * @param deleted the thing is gone, and the payload is its last state
 */
public record Event(
        String topic,
        String type,
        String key,
        String namespace,
        List<String> filterKeys,
        long index,
        boolean deleted,
        Payload payload) {
    /** The topics of the published kinds, and that of plans. */
    public static final List<String> TOPICS = Stream.concat(
                    Kind.all().flatMap(kind -> kind.publication().stream()).map(Publication::topic),
                    Stream.of(Payload.PLAN))
            .distinct()
            .toList();
}
