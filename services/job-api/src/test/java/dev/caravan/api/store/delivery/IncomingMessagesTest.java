package dev.caravan.api.store.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.Topics;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.events.trust.Seals;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IncomingMessagesTest {
    private static final Seals SEALS = Seals.of("the cluster's token");
    private static final byte[] GARBAGE = "not JSON".getBytes(StandardCharsets.UTF_8);

    private final IncomingMessages incoming = new IncomingMessages(SEALS);

    @Test
    void plansThatArriveTogetherShareOneWriteAndABadOneFailsAlone() {
        var draft = new Draft(State.empty("cluster", "timeline", 0), Instant.EPOCH, new Random(1));
        draft.put(
                Kind.LEASE,
                new Lease(1, URI.create("http://127.0.0.1"), "process", Instant.EPOCH, 1, 0),
                Cause.INTERNAL);
        List<byte[]> messages = List.of(plan(SEALS, 1), GARBAGE, plan(SEALS, 2), plan(Seals.NONE, 3));

        var _ = incoming.plans(messages, draft.state()).orElseThrow().rule().apply(draft);

        assertThat(draft.commit().orElseThrow().outcomes())
                .extracting(PlanOutcome::sequence)
                .containsExactly(1L, 2L);
    }

    @Test
    void aPlanThatCannotBeReadIsRefusedAndHoldsUpNoOther() {
        var draft = new Draft(State.empty("cluster", "timeline", 0), Instant.EPOCH, new Random(1));
        draft.put(
                Kind.LEASE,
                new Lease(1, URI.create("http://127.0.0.1"), "process", Instant.EPOCH, 1, 0),
                Cause.INTERNAL);
        byte[] unreadable =
                "{\"Epoch\":1,\"Sequence\":1,\"Steps\":[{\"Step\":\"Fly\"}]}".getBytes(StandardCharsets.UTF_8);
        assertThat(incoming.plans(List.of(unreadable), draft.state()))
                .as("a forged one takes no plan's place")
                .isEmpty();

        List<byte[]> messages = List.of(SEALS.seal(Topics.PLANS, null, unreadable), plan(SEALS, 2));
        var _ = incoming.plans(messages, draft.state()).orElseThrow().rule().apply(draft);
        assertThat(draft.commit().orElseThrow().outcomes())
                .containsExactly(
                        new PlanOutcome(1, 1, "job-api could not read the plan; its log says why"),
                        new PlanOutcome(1, 2, null));
    }

    @Test
    void messagesThatCannotBeReadMakeNoWrite() {
        assertThat(incoming.statusReports(List.of(GARBAGE))).isEmpty();
    }

    private static byte[] plan(Seals seals, long sequence) {
        return seals.write(
                Topics.PLANS, new Plan(1, sequence, new PlanBasis(null, 0, Map.of(), Map.of(), Map.of()), List.of()));
    }
}
