package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.plan.Step;
import dev.caravan.ledger.deployments.DeploymentRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentBuilder;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.deployment.GroupRolloutBuilder;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class DeploymentRulesTest {
    private final TestLedger ledger = new TestLedger(1);
    private final Node node = ledger.join("birch", "10.0.0.1", "p", 0);

    private Deployment deploy(JobOutline job, DeploymentPhase phase, List<AllocId> canaries) {
        GroupRollout rollout = GroupRolloutBuilder.builder()
                .autoRevert(true)
                .desiredCanaries(canaries.size())
                .placedCanaries(canaries)
                .build();
        Deployment deployment = DeploymentBuilder.builder()
                .id(DeploymentId.random(ledger.random))
                .namespace(job.namespace())
                .jobId(job.id())
                .jobVersion(job.version())
                .jobCreateIndex(job.createIndex())
                .status(phase)
                .taskGroups(Map.of("app", rollout))
                .build();
        return ledger.commit(draft -> DeploymentRules.put(draft, deployment, Cause.PLAN_RESULT));
    }

    private DeploymentRules.Result fail(JobOutline job) {
        Deployment deployment = deploy(job, DeploymentPhase.RUNNING, List.of());
        return ledger.commit(draft -> DeploymentRules.failByHand(draft, deployment.id()));
    }

    @Test
    void aFailureRevertsToTheLastStableVersionAndOnlyOnce() {
        deploy(ledger.submit("web", "good"), DeploymentPhase.SUCCESSFUL, List.of());
        ledger.submit("web", "never deployed");
        assertThat(fail(ledger.submit("web", "bad")).revertedTo()).isZero();
        assertThat(ledger.job("web").specHash().value()).isEqualTo("good");

        DeploymentRules.Result again = fail(ledger.job("web"));
        assertThat(again.revertedTo()).isNull();
        assertThat(again.deployment().statusDescription()).contains("same specification");
    }

    @Test
    void aPurgedJobsStableVersionIsNoTarget() {
        JobOutline old = ledger.submit("web", "good");
        deploy(old, DeploymentPhase.SUCCESSFUL, List.of());
        ledger.commit(draft -> JobRules.stop(draft, old.key(), true, false));
        assertThat(fail(ledger.submit("web", "bad")).deployment().statusDescription())
                .contains("no stable job version");
    }

    @Test
    void onlyHealthyCanariesArePromoted() {
        JobOutline job = ledger.submit("web", "a");
        Allocation canary = ledger.placement(job, node).withDeploymentStatus(DeploymentStatus.unjudged(true));
        ledger.send(ledger.next(TestLedger.basis(job), new Step.Place(canary)));
        DeploymentId id =
                deploy(job, DeploymentPhase.RUNNING, List.of(canary.id())).id();
        Function<Draft, ?> promote = draft -> DeploymentRules.promote(draft, id, Set.of());
        assertThatThrownBy(() -> ledger.commit(promote)).hasMessageContaining("0/1 healthy");

        ledger.send(ledger.next(TestLedger.basis(job), new Step.Judge(canary.id(), true, "", Instant.EPOCH, 0)));
        ledger.commit(promote);
        assertThat(ledger.now(canary).isCanary()).isFalse();
        assertThat(ledger.now(canary).registrationIndex()).isEqualTo(ledger.state.index());
        assertThatThrownBy(() -> ledger.commit(promote)).hasMessage("no canaries to promote");
    }
}
