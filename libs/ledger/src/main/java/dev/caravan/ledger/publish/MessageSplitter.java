package dev.caravan.ledger.publish;

import dev.caravan.events.Topics;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A message splitter cuts a list into runs that each fit in a Kafka record. */
public record MessageSplitter(int maxBytes, Function<Object, byte[]> json) {
    /** This splitter never cuts, and so never has to measure. */
    public static final MessageSplitter WHOLE = new MessageSplitter(Integer.MAX_VALUE, Json::bytes);

    /** Leaves room for the record's own frame, and a node. */
    public static MessageSplitter forKafka(Function<Object, byte[]> json) {
        return new MessageSplitter(Topics.MAX_RECORD_BYTES - 64 * 1024, json);
    }

    /** Always gives at least one run. An item over the limit gets a run to itself. */
    public <T> List<List<T>> split(List<T> items) {
        if (equals(WHOLE)) {
            return List.of(items);
        }
        var runs = new ArrayList<List<T>>();
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < items.size(); i++) {
            int size = json.apply(items.get(i)).length + 1;
            if (bytes + size > maxBytes && i > start) {
                runs.add(items.subList(start, i));
                start = i;
                bytes = 0;
            }
            bytes += size;
        }
        runs.add(items.subList(start, items.size()));
        return runs;
    }
}
