package dev.caravan.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.events.trust.Seals;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanMessagesTest {
    private static final PlanBasis BASIS = new PlanBasis(null, 0, Map.of(), Map.of(), Map.of());

    @Test
    void aPlanThatFitsIsSentAsItIs() {
        Plan plan = stopping("short");
        assertThat(Json.read(PlanMessages.write(Seals.NONE, plan), Plan.class)).isEqualTo(plan);
    }

    @Test
    void aPlanThatKafkaWouldRefuseGivesItsNumberToTheReason() {
        Plan sent = Json.read(PlanMessages.write(Seals.NONE, stopping("x".repeat(2 << 20))), Plan.class);
        assertThat(sent.sequence()).isEqualTo(7);
        assertThat(sent.steps()).isEmpty();
        assertThat(sent.withdrawn()).contains("more than a Kafka record holds");
    }

    private static Plan stopping(String description) {
        return new Plan(1, 7, BASIS, List.of(new Step.Stop(new AllocId("a"), description, false)));
    }
}
