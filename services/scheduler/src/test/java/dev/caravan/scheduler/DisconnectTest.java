package dev.caravan.scheduler;

import static dev.caravan.scheduler.world.Jobs.attempts;
import static dev.caravan.scheduler.world.Jobs.group;
import static dev.caravan.scheduler.world.Jobs.job;
import static dev.caravan.scheduler.world.Jobs.lostAfter;
import static dev.caravan.scheduler.world.Jobs.neverReplaced;
import static dev.caravan.scheduler.world.Jobs.service;
import static dev.caravan.scheduler.world.Jobs.stopOnClientAfter;
import static dev.caravan.scheduler.world.Jobs.web;
import static dev.caravan.scheduler.world.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.caravan.events.plan.Step;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.ledger.garbage.GarbageRules;
import dev.caravan.ledger.membership.RevocationRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Reconcile;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.scheduler.world.Program;
import dev.caravan.scheduler.world.Story;
import dev.caravan.scheduler.world.World;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisconnectTest extends Story {
    @BeforeEach
    void nodesJoin() {
        world.join(node("birch"), node("cedar"));
    }

    @ParameterizedTest
    @CsvSource({"KEEP_ORIGINAL, birch", "KEEP_REPLACEMENT, cedar", "LONGEST_RUNNING, birch", "BEST_SCORE, birch"})
    void theRuleChoosesWhoStaysWhenTheNodeReturns(Reconcile rule, String kept) {
        cutOffWith(lostAfter(3600, rule));
        assertThat(world.node("birch").status()).isEqualTo(NodeStatus.DISCONNECTED);
        assertThat(live()).containsExactly("birch UNKNOWN", "cedar RUNNING");

        world.failOver(false);
        world.reachable("birch", true);
        world.pass(10);

        assertThat(live()).containsExactly(kept + " RUNNING");
        assertThat(world.allocations("sensor"))
                .hasSize(2)
                .filteredOn(each -> !each.registrations().services().isEmpty())
                .hasSize(1);
    }

    @Test
    void theLongestRunningIsNotOneThatWasRestartedMeanwhile() {
        Instant restart = world.now().plusSeconds(200);
        world.image(
                "one",
                Program.GOOD.withTasks((_, born, now) ->
                        now.isAfter(restart) && born.plusSeconds(150).isBefore(restart)
                                ? Program.running(restart, 1)
                                : Program.running(born, 0)));
        cutOffWith(lostAfter(3600, Reconcile.LONGEST_RUNNING));

        world.reachable("birch", true);
        world.pass(10);

        assertThat(live()).containsExactly("cedar RUNNING");
    }

    @Test
    void theBestScoreMayBeTheReplacements() {
        world.commit(draft -> NodeRules.setEligibility(draft, new NodeId("cedar"), Eligibility.INELIGIBLE));
        deploy(service(
                "sensor",
                web("one", 1)
                        .disconnect(lostAfter(3600, Reconcile.BEST_SCORE))
                        .affinities(List.of(new Affinity("${node.unique.name}", "cedar", "=", 50)))));
        world.commit(draft -> NodeRules.setEligibility(draft, new NodeId("cedar"), Eligibility.ELIGIBLE));
        world.reachable("birch", false);
        world.pass(30);

        world.reachable("birch", true);
        world.pass(10);

        assertThat(live()).containsExactly("cedar RUNNING");
    }

    @Test
    void anOriginalThatDiedMeanwhileIsNotKept() {
        world.image("one", Program.exiting(180, 1));
        cutOffWith(lostAfter(3600, Reconcile.KEEP_ORIGINAL));

        world.reachable("birch", true);
        world.pass(10);

        assertThat(live()).containsExactly("cedar RUNNING");
    }

    @Test
    void norIsOneThatAnUpdateHasOutdated() {
        cutOffWith(lostAfter(3600, Reconcile.KEEP_ORIGINAL));
        deploy(service("sensor", web("two", 1).disconnect(lostAfter(3600, Reconcile.KEEP_ORIGINAL))));

        world.reachable("birch", true);
        world.pass(10);

        assertThat(world.images("sensor")).containsExactly("two");
        assertThat(world.allocations("sensor")).hasSize(3);
    }

    @Test
    void afterLostAfterItIsLostAndTheNodeIsDown() {
        cutOffWith(lostAfter(60, Reconcile.KEEP_ORIGINAL));

        assertThat(world.allocations("sensor").getFirst().clientStatus()).isEqualTo(ClientStatus.LOST);
        assertThat(world.node("birch").status()).isEqualTo(NodeStatus.DOWN);
        assertThat(live()).containsExactly("cedar RUNNING");
    }

    @Test
    void lostAfterDoesNotRunOutDuringOurOwnOutage() {
        cutOffWith(lostAfter(150, Reconcile.KEEP_ORIGINAL));
        world.kafka(false);
        world.reachable("birch", true);
        world.pass(300);

        world.kafka(true);
        world.pass(15);

        assertThat(live()).containsExactly("birch RUNNING");
    }

    @Test
    void withoutReplaceItStaysUnknownUntilAnOperatorGivesItUp() {
        cutOffWith(neverReplaced());
        assertThat(live()).containsExactly("birch UNKNOWN");

        world.commit(draft -> AllocationRules.stopByHand(
                draft, world.live("sensor").getFirst().id(), false));
        world.pass(2);

        assertThat(live()).containsExactly("cedar RUNNING");
    }

    @Test
    void aRescheduleBlockWithNoAttemptsAllowsNoStandIn() {
        deploy(service(
                "sensor",
                web("one", 1).reschedulePolicy(attempts(0)).disconnect(lostAfter(3600, Reconcile.BEST_SCORE))));
        world.reachable("birch", false);
        world.pass(60);
        assertThat(live()).containsExactly("birch UNKNOWN");

        world.reachable("birch", true);
        world.pass(10);
        assertThat(live()).containsExactly("birch RUNNING");
    }

    @Test
    void theReplacementWaitsUntilTheAgentMustHaveStoppedTheOriginal() {
        cutOffWith(stopOnClientAfter(110));

        world.pass(7, () -> assertThat(live()).containsExactly("birch UNKNOWN"));
        world.pass(6);

        assertThat(live()).containsExactly("cedar RUNNING");
    }

    @Test
    void workThatFinishedWhileCutOffEndsItsStandInForGood() {
        world.image("sum", Program.exiting(40, 0))
                .submit(job(
                        "payroll",
                        JobType.BATCH,
                        group("sum", 1).disconnect(lostAfter(3600, Reconcile.KEEP_REPLACEMENT))));
        world.pass(1);
        world.reachable("birch", false);
        world.pass(45);

        world.reachable("birch", true);
        world.pass(10);
        world.commit(draft -> GarbageRules.collectJob(
                draft, new Garbage(world.now(), Instant.EPOCH, Instant.EPOCH), World.key("payroll")));
        world.failOver(false);
        world.pass(10);

        assertThat(world.allocations("payroll"))
                .extracting(Allocation::nodeName, Allocation::isFinishedWork, Allocation::isLive)
                .containsExactly(tuple("birch", true, false), tuple("cedar", false, false));
    }

    @Test
    void aSystemRolloutPassesASilentNodeByAndCatchesUpLater() {
        deploy(job("sensor", JobType.SYSTEM, web("one", 1).disconnect(lostAfter(3600, Reconcile.BEST_SCORE))));
        world.reachable("birch", false);
        world.pass(30);

        deploy(job("sensor", JobType.SYSTEM, web("two", 1).disconnect(lostAfter(3600, Reconcile.BEST_SCORE))));
        world.reachable("birch", true);
        world.pass(10);

        assertThat(world.images("sensor")).containsExactly("two", "two");
    }

    @Test
    void nothingWaitsForARevokedNodeAndItsHeartbeatsAreNotHeard() {
        deploy(service("sensor", web("one", 1).disconnect(lostAfter(3600, Reconcile.KEEP_ORIGINAL))));
        assertThat(live()).containsExactly("birch RUNNING");

        world.commit(draft -> RevocationRules.revoke(draft, new NodeId("birch"), Optional.empty(), false));
        world.pass(30);
        world.failOver(false);
        world.pass(30);

        assertThat(live()).containsExactly("cedar RUNNING");
        assertThat(world.node("birch").status()).isEqualTo(NodeStatus.DOWN);
        assertThat(world.plansSent().stream().flatMap(plan -> plan.steps().stream()))
                .noneMatch(Step.SetNodeStatus.class::isInstance);
    }

    private void cutOffWith(DisconnectStrategy rule) {
        deploy(service("sensor", web("one", 1).disconnect(rule)));
        world.reachable("birch", false);
        world.pass(120);
    }

    private List<String> live() {
        return world.live("sensor").stream()
                .map(each -> each.nodeName() + " " + each.clientStatus())
                .toList();
    }
}
