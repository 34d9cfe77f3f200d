package dev.caravan.api.store.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.json.Json;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DuePlansTest {
    private static final Optional<Lease> AT_FIVE =
            Optional.of(new Lease(2, URI.create("http://127.0.0.1"), "process", Instant.EPOCH, 1, 5));

    @Test
    void aRepeatIsNotRead() {
        var read = new ArrayList<Plan>();
        List<byte[]> records = Stream.of(
                        plan(2, 5), plan(2, 6), plan(2, 6), plan(2, 8), plan(2, 7), plan(2, 8), plan(3, 1))
                .map(Json::bytes)
                .toList();

        List<Plan> due = DuePlans.among(records, AT_FIVE, record -> {
            read.add(Json.read(record, Plan.class));
            return Optional.of(read.getLast());
        });

        assertThat(due).isEqualTo(read).containsExactly(plan(2, 6), plan(2, 8), plan(2, 7), plan(2, 8), plan(3, 1));
    }

    @Test
    void aForgeryDoesNotTakeTheTruePlansTurn() {
        byte[] forged = (Json.text(plan(2, 6)) + " ").getBytes(StandardCharsets.UTF_8);
        byte[] sealed = Json.bytes(plan(2, 6));

        assertThat(DuePlans.among(
                        List.of(forged, sealed),
                        AT_FIVE,
                        record -> Optional.of(plan(2, 6)).filter(_ -> record.length == sealed.length)))
                .containsExactly(plan(2, 6));
    }

    private static Plan plan(long epoch, long sequence) {
        return new Plan(epoch, sequence, new PlanBasis(null, 0, Map.of(), Map.of(), Map.of()), List.of());
    }
}
