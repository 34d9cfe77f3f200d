package dev.caravan.events.plan;

import com.fasterxml.jackson.core.JsonParser;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.util.Optional;

/**
 * A plan number is a plan's place in the order. Its record begins with that, so a reader can tell a repeat without
 * reading on.
 */
public record PlanNumber(long epoch, long sequence) {
    /** Empty if the record begins otherwise. Its seal is not checked. */
    public static Optional<PlanNumber> at(byte[] record) {
        try (JsonParser json = Json.MAPPER.createParser(record)) {
            json.nextToken();
            long epoch = "Epoch".equals(json.nextFieldName()) ? json.nextLongValue(0) : 0;
            long sequence = "Sequence".equals(json.nextFieldName()) ? json.nextLongValue(0) : 0;
            return epoch > 0 && sequence > 0 ? Optional.of(new PlanNumber(epoch, sequence)) : Optional.empty();
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }
}
