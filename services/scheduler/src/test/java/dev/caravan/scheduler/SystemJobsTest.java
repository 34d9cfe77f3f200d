package dev.caravan.scheduler;

import static dev.caravan.scheduler.world.Jobs.*;
import static dev.caravan.scheduler.world.Nodes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.ledger.deployments.DeploymentRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutlineBuilder;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import dev.caravan.scheduler.world.Program;
import dev.caravan.scheduler.world.Story;
import dev.caravan.scheduler.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SystemJobsTest extends Story {
    private static final List<Constraint> ON_EDGE = List.of(new Constraint("${node.class}", "edge", "="));

    @BeforeEach
    void nodesJoin() {
        world.join(node("birch").nodeClass("edge"), node("cedar").nodeClass("edge"), node("elm"));
    }

    @Test
    void itFollowsTheNodesThatMeetItsConstraints() {
        Evaluation evaluation = world.submit(system(group("one", 1).constraints(ON_EDGE)));
        assertThat(nodes()).containsExactly("birch", "cedar");
        assertThat(evaluation.failedTgAllocs())
                .as("an excluded node is no failure")
                .isEmpty();

        world.join(node("fir").nodeClass("edge"), node("birch"));
        world.commit(draft -> NodeRules.setEligibility(draft, new NodeId("cedar"), Eligibility.INELIGIBLE));
        assertThat(nodes()).containsExactly("cedar", "fir");
    }

    @Test
    void aNodeThatIsShortOfDiskKeepsItsWorkAndTakesNoMoreUntilItHasRoom() {
        deploy(system(web("one", 1)));
        Map<String, String> full = Map.of(Node.DISK_SHORTAGE, "less than 1280 MB is free");
        world.join(
                node("birch").attributes(full),
                node("cedar").attributes(full),
                node("elm").attributes(full));

        world.submit(service("late", group("one", 1)));
        world.submit(system(web("two", 1)));
        world.pass(3);
        assertThat(world.reasons("late"))
                .containsExactly("the node is short of disk: less than 1280 MB is free [birch, cedar, elm]");
        assertThat(world.images("agent")).containsExactly("one", "one", "one");

        world.join(node("birch"), node("cedar"), node("elm")).pass(90);
        assertThat(world.live("late")).hasSize(1);
        assertThat(world.images("agent")).containsExactly("two", "two", "two");
    }

    @Test
    void ifEveryNodeIsExcludedItSaysWhy() {
        Evaluation evaluation =
                world.submit(system(web("one", 1).constraints(List.of(new Constraint("${meta.gpu}", "", "is_set")))));

        assertThat(evaluation.failedTgAllocs().get("app").constraintFiltered())
                .isEqualTo(Map.of("${meta.gpu} is_set", 3));
        world.join(node("fir").meta(Map.of("gpu", "yes"))).pass(15);
        assertThat(world.deployment("agent", 0).status()).isEqualTo(DeploymentPhase.SUCCESSFUL);
    }

    @Test
    void fullNodesAreNamedAndHoldUpNoRollout() {
        world.submit(service("hog", group("one", 2).tasks(needing(4000))));
        deploy(system(web("one", 1)));
        deploy(system(web("two", 1)));
        assertThat(world.reasons("agent"))
                .containsExactly("needs 100 MB of memory; the most free is 0, on birch [birch, cedar]");

        world.stop("hog");
        world.pass(3);
        assertThat(world.images("agent")).containsExactly("two", "two", "two");
    }

    @Test
    void anUpdateHandsOverTheStaticPortNodeByNode() {
        deploy(system(web("one", 1).networks(network(port("metrics", 9100)))));
        world.submit(system(web("two", 1).networks(network(port("metrics", 9100)))));
        world.pass(45, () -> assertThat(nodes()).hasSizeGreaterThanOrEqualTo(2));

        assertThat(world.images("agent")).containsExactly("two", "two", "two");
        assertThat(world.deployment("agent", 1).status()).isEqualTo(DeploymentPhase.SUCCESSFUL);
    }

    @Test
    void canariesAreAPercentageOfTheNodes() {
        deploy(system(web("one", 1).networks(network(port("metrics", 9100)))));
        world.submit(system(web("two", 1)
                .networks(network(port("metrics", 9100)))
                .update(update().canary(50).build())));
        world.pass(200);
        assertThat(world.images("agent")).containsExactly("one", "two", "two");

        world.commit(draft ->
                DeploymentRules.promote(draft, world.deployment("agent", 1).id(), Set.of()));
        world.pass(20);
        assertThat(world.deployment("agent", 1).status()).isEqualTo(DeploymentPhase.SUCCESSFUL);
    }

    @Test
    void aDeploymentDoesNotWaitForANodeThatIsLostAndTheNodeGetsItsOwnBack() {
        world.reachable("elm", false);
        deploy(system(web("one", 1)));
        assertThat(nodes()).containsExactly("birch", "cedar");

        world.reachable("elm", true);
        world.pass(3);
        assertThat(nodes()).containsExactly("birch", "cedar", "elm");
    }

    @Test
    void aFailedOneIsTriedAgainOnItsNode() {
        world.image("one", Program.exiting(1, 1))
                .submit(system(group("one", 1).constraints(ON_EDGE).reschedulePolicy(null)));
        world.pass(25);
        assertThat(nodes()).isEmpty();

        world.image("one", Program.GOOD).pass(10);
        assertThat(nodes()).containsExactly("birch", "cedar");
    }

    @Test
    void sysbatchRunsOnceOnTheNodesThatAreThereWhenItIsEvaluated() {
        world.image("sweep", Program.exiting(1, 0))
                .submit(job("agent", JobType.SYSBATCH, group("sweep", 1).reschedulePolicy(null)));
        world.pass(3);
        world.join(node("fir")).failOver(false);
        world.pass(5);
        assertThat(world.allocations("agent")).hasSize(3);
        assertThat(world.job("agent").status()).isEqualTo(JobStatus.DEAD);

        world.commit(draft -> JobRules.evaluate(draft, World.key("agent"), false));
        assertThat(nodes()).containsExactly("fir");
    }

    private static JobOutline system(GroupOutlineBuilder group) {
        return job("agent", JobType.SYSTEM, group);
    }

    private List<String> nodes() {
        return world.live("agent").stream().map(Allocation::nodeName).sorted().toList();
    }
}
