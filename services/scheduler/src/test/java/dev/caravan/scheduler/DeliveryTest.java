package dev.caravan.scheduler;

import static dev.caravan.scheduler.world.Jobs.*;
import static dev.caravan.scheduler.world.Nodes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.Topics;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.events.plan.Plan;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.membership.MembershipRules;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Port;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.NodeBuilder;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.world.Program;
import dev.caravan.scheduler.world.Story;
import dev.caravan.scheduler.world.World;
import java.util.ArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeliveryTest extends Story {
    @Test
    void plansOfDifferentJobsLeaveTogetherAndNeverShareRoom() {
        world.join(node("birch"));
        var outstanding = new ArrayList<Integer>();
        world.tamper(plan -> {
            outstanding.add(world.plansSent().size());
            return plan;
        });
        world.submit(IntStream.range(0, 5)
                .mapToObj(i -> service("job" + i, group("one", 1).tasks(needing(1000))))
                .toArray(JobOutline[]::new));

        assertThat(outstanding.getFirst())
                .as("plans sent before the first outcome")
                .isEqualTo(5);
        assertThat(IntStream.range(0, 5).map(i -> world.live("job" + i).size()).sum())
                .isEqualTo(4);
    }

    @Test
    void aRefusedPlanGivesBackItsRoomAndIsMadeAgain() {
        world.join(node("birch"));
        world.tamper(plan -> {
            world.write(draft -> MembershipRules.register(
                    draft,
                    new NodeRegistration(node("birch").nodeClass("new").build(), "secret", "agent", 0, null),
                    Invitation.TRUSTED));
            return plan;
        });
        Evaluation evaluation = world.submit(service("web", group("one", 1).tasks(needing(4000))));

        assertThat(world.refusals()).isEqualTo(1);
        assertThat(world.live("web")).extracting(Allocation::evalId).containsExactly(evaluation.id());
    }

    @Test
    void aLostPlanIsResentAndALostEventRepaired() {
        world.join(node("birch"));
        world.tamper(plan -> new Plan(0, 0, plan.basis(), plan.steps()));
        world.submit(service("first", group("one", 1)));
        world.kafka(false);
        world.submit(service("second", group("one", 1)));
        world.pass(10);
        assertThat(world.live("first")).isEmpty();

        world.tamper(UnaryOperator.identity());
        world.kafka(true);
        world.pass(5);
        assertThat(world.allocations("first")).hasSize(1);
        assertThat(world.allocations("second")).hasSize(1);
    }

    @Test
    void aStandbySendsNothing() {
        world.join(node("birch")).startStandby();
        world.pass(5);
        world.submit(service("web", group("one", 1)));

        assertThat(world.plansSent()).hasSize(1);
    }

    @Test
    void aStandbyTakesOverWithoutASnapshotAndKnowsWhatIsTaken() {
        world.join(node("birch")).startStandby();
        world.pass(2);
        world.submit(service("first", group("one", 1).tasks(needing(3000))));
        int snapshots = world.snapshots();

        world.failOver(false);
        world.submit(service("large", group("one", 1).tasks(needing(3000))), service("small", group("one", 1)));
        world.pass(2);

        assertThat(world.live("small")).hasSize(1);
        assertThat(world.reasons("large")).hasSize(1);
        assertThat(world.snapshots()).isEqualTo(snapshots);
        assertThat(world.refusals()).isZero();
    }

    @Test
    void aStandbyThatTrailsDecidesNothingUntilItHasSeenWhatItsPredecessorDid() {
        world.join(node("birch")).startStandby();
        world.pass(2);
        world.tamper(plan -> {
            world.kafka(false);
            return plan;
        });
        world.submit(service("web", group("one", 1)));
        world.tamper(UnaryOperator.identity());
        assertThat(world.allocations("web")).hasSize(1);

        world.failOver(false);
        world.pass(5);
        world.kafka(true);
        world.pass(5);

        assertThat(world.plansSent()).extracting(Plan::epoch).containsExactly(1L);
    }

    @Test
    void aDeposedSchedulersPlansPlaceNothing() {
        world.join(node("birch")).failOver(true);
        world.pass(2);
        world.submit(service("web", group("one", 1)));
        world.pass(5);

        assertThat(world.plansSent()).extracting(Plan::epoch).contains(1L, 2L);
        assertThat(world.allocations("web")).hasSize(1);
    }

    @Test
    void aHugeJobIsSplitIntoRecordsAndHoldsUpNoOther() {
        world.join(IntStream.range(0, 30).mapToObj(i -> node("nœud-" + i)).toArray(NodeBuilder[]::new));
        var ports = IntStream.range(0, 8).mapToObj(i -> port("port" + i, 0)).toArray(Port[]::new);
        world.submit(service("huge", web("one", 600).networks(network(ports))), service("small", group("one", 1)));

        assertThat(world.live("huge")).hasSize(600);
        assertThat(world.plansSent()).hasSizeGreaterThan(4).allSatisfy(plan -> {
            byte[] record = Json.bytes(plan);
            assertThat(record.length).isLessThan(Topics.MAX_RECORD_BYTES);
            assertThat(Json.read(record, Plan.class)).isEqualTo(plan);
        });
        assertThat(world.plansSent().get(1).basis().job()).isEqualTo(World.key("small"));
        assertThat(world.deployment("huge", 0).taskGroups().get("app").placedAllocs())
                .isEqualTo(600);
    }

    @Test
    void aJobThatNoRecordCanHoldFailsAndHoldsUpNoOther() {
        world.join(node("birch"));
        var ports = IntStream.range(0, 5000).mapToObj(i -> port("port" + i, 0)).toArray(Port[]::new);
        Evaluation evaluation = world.submit(service("vast", group("one", 1).networks(network(ports))));
        world.submit(service("small", group("one", 1)));

        assertThat(evaluation.status()).isEqualTo(EvalStatus.FAILED);
        assertThat(evaluation.statusDescription()).contains("too large");
        assertThat(world.live("small")).hasSize(1);
        world.stop("vast");
    }

    @Test
    void routineReportsCauseNoPlan() {
        world.join(node("birch")).image("flaky", Program.restartingEvery(2)).submit(service("web", group("flaky", 3)));
        long index = world.state().index();
        world.pass(60);

        assertThat(world.state().index()).isGreaterThan(index + 25);
        assertThat(world.plansSent()).hasSize(1);
    }
}
