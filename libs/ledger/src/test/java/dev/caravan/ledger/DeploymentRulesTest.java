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
    private final Books books = new Books(1);
    private final Node node = books.join("birch", "10.0.0.1", "p", 0);

    private Deployment deploy(JobOutline job, DeploymentPhase phase, List<AllocId> canaries) {
        GroupRollout rollout = GroupRolloutBuilder.builder()
                .autoRevert(true)
                .desiredCanaries(canaries.size())
                .placedCanaries(canaries)
                .build();
        Deployment deployment = DeploymentBuilder.builder()
                .id(DeploymentId.random(books.random))
                .namespace(job.namespace())
                .jobId(job.id())
                .jobVersion(job.version())
                .jobCreateIndex(job.createIndex())
                .status(phase)
                .taskGroups(Map.of("app", rollout))
                .build();
        return books.commit(draft -> DeploymentRules.put(draft, deployment, Cause.PLAN_RESULT));
    }

    private DeploymentRules.Result fail(JobOutline job) {
        Deployment deployment = deploy(job, DeploymentPhase.RUNNING, List.of());
        return books.commit(draft -> DeploymentRules.failByHand(draft, deployment.id()));
    }

    @Test
    void aFailureRevertsToTheLastStableVersionAndOnlyOnce() {
        deploy(books.submit("web", "good"), DeploymentPhase.SUCCESSFUL, List.of());
        books.submit("web", "never deployed");
        assertThat(fail(books.submit("web", "bad")).revertedTo()).isZero();
        assertThat(books.job("web").specHash().value()).isEqualTo("good");

        DeploymentRules.Result again = fail(books.job("web"));
        assertThat(again.revertedTo()).isNull();
        assertThat(again.deployment().statusDescription()).contains("same specification");
    }

    @Test
    void aPurgedJobsStableVersionIsNoTarget() {
        JobOutline old = books.submit("web", "good");
        deploy(old, DeploymentPhase.SUCCESSFUL, List.of());
        books.commit(draft -> JobRules.stop(draft, old.key(), true, false));
        assertThat(fail(books.submit("web", "bad")).deployment().statusDescription())
                .contains("no stable job version");
    }

    @Test
    void onlyHealthyCanariesArePromoted() {
        JobOutline job = books.submit("web", "a");
        Allocation canary = books.placement(job, node).withDeploymentStatus(DeploymentStatus.unjudged(true));
        books.send(books.next(Books.basis(job), new Step.Place(canary)));
        DeploymentId id =
                deploy(job, DeploymentPhase.RUNNING, List.of(canary.id())).id();
        Function<Draft, ?> promote = draft -> DeploymentRules.promote(draft, id, Set.of());
        assertThatThrownBy(() -> books.commit(promote)).hasMessageContaining("0/1 healthy");

        books.send(books.next(Books.basis(job), new Step.Judge(canary.id(), true, "", Instant.EPOCH, 0)));
        books.commit(promote);
        assertThat(books.now(canary).isCanary()).isFalse();
        assertThat(books.now(canary).registrationIndex()).isEqualTo(books.state.index());
        assertThatThrownBy(() -> books.commit(promote)).hasMessage("no canaries to promote");
    }
}
