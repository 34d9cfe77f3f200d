package dev.caravan.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.model.id.JobKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PendingPlansTest {
    private final PendingPlans pipeline = new PendingPlans(1, 0);

    @Test
    void whileNothingIsDecidedOnlyTheOldestPlanIsRepeated() {
        for (String job : List.of("a", "b", "c")) {
            pipeline.send(new PlanBasis(new JobKey("default", job), 1, Map.of(), Map.of(), Map.of()), List.of(), at(0));
        }
        assertThat(sentAt(0)).containsExactly(1L, 2L, 3L);
        assertThat(sentAt(10)).containsExactly(1L, 2L, 3L);
        assertThat(sentAt(20)).containsExactly(1L);
        assertThat(sentAt(30)).containsExactly(1L);

        pipeline.decidedUpTo(1, at(31));
        assertThat(sentAt(31)).isEmpty();
        assertThat(sentAt(40)).containsExactly(2L, 3L);
    }

    private List<Long> sentAt(int second) {
        return pipeline.takeOutgoing(at(second)).stream().map(Plan::sequence).toList();
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
