package dev.caravan.ledger.allocations;

import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.DesiredTransition;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** These rules change what is wanted of an allocation. */
public final class AllocationRules {
    private AllocationRules() {}

    public static void place(Draft draft, Allocation placed) {
        if (draft.state().allocation(placed.id()).isPresent()) {
            throw Refusal.invalid("allocation " + placed.id() + " exists already");
        }
        if (draft.state().node(placed.nodeId()).isEmpty()) {
            throw Refusal.notFound("node " + placed.nodeId());
        }
        Optional<Allocation> previous =
                Optional.ofNullable(placed.previousAllocation()).flatMap(draft.state()::allocation);
        AllocationWriter.create(
                draft,
                previous.map(old -> placed.withPreviousNodeId(old.nodeId())).orElse(placed));
        previous.ifPresent(
                old -> AllocationWriter.decide(draft, old.withNextAllocation(placed.id()), Cause.PLAN_RESULT));
        PreemptionRules.credit(draft, placed);
    }

    /** @param lost its node is gone, so no report will end it */
    public static void stop(Draft draft, Allocation allocation, String description, boolean lost) {
        var stopped = AllocationBuilder.builder(allocation);
        if (allocation.desiredStatus() == DesiredStatus.RUN) {
            stopped.desiredStatus(DesiredStatus.STOP).desiredDescription(description);
        }
        if (lost && !allocation.clientStatus().isTerminal()) {
            stopped.clientStatus(ClientStatus.LOST).clientDescription(description);
        }
        AllocationWriter.decide(draft, stopped.build(), Cause.ALLOCATION_DESIRED);
    }

    public static void stopJob(Draft draft, JobKey job, boolean noShutdownDelay) {
        ForgottenRules.stopJob(draft, job);
        draft.state()
                .table(Kind.ALLOCATION)
                .ofJob(job)
                .filter(Allocation::isLive)
                .forEach(live -> {
                    var transition = new DesiredTransition(false, false, noShutdownDelay);
                    stop(
                            draft,
                            live.withDesiredTransition(transition),
                            "alloc not needed due to job being stopped",
                            false);
                });
    }

    /** Stops an allocation as {@code alloc stop} does. The evaluation will replace it. */
    public static Evaluation stopByHand(Draft draft, AllocId id, boolean noShutdownDelay) {
        Allocation allocation = AllocationWriter.existing(draft, id);
        if (!allocation.isLive()) {
            throw Refusal.invalid("allocation " + id + " has ended or is stopping already");
        }
        var transition = new DesiredTransition(false, false, noShutdownDelay);
        stop(draft, allocation.withDesiredTransition(transition), "alloc is being stopped by an operator", false);
        return EvaluationRules.create(draft, draft.state().existingJob(allocation.jobKey()), Trigger.ALLOC_STOP);
    }

    public static void updateInPlace(Draft draft, AllocId id, EvalId evaluation, @Nullable DeploymentId deployment) {
        Allocation allocation = AllocationWriter.existing(draft, id);
        JobOutline job = draft.state().existingJob(allocation.jobKey());
        var updated = AllocationBuilder.builder(allocation)
                .jobVersion(job.version())
                .jobPriority(job.priority())
                .specHash(job.specHash())
                .evalId(evaluation);
        if (deployment != null && !deployment.equals(allocation.deploymentId())) {
            updated.deploymentId(deployment)
                    .deploymentStatus(new DeploymentStatus(null, null, false, "", draft.index()));
        }
        AllocationWriter.decide(draft, updated.build(), Cause.PLAN_RESULT);
    }

    public static void followUp(Draft draft, AllocId id, EvalId evaluation) {
        Allocation allocation = AllocationWriter.existing(draft, id);
        AllocationWriter.decide(draft, allocation.withFollowupEvalId(evaluation), Cause.PLAN_RESULT);
    }

    public static void judge(Draft draft, AllocId id, boolean healthy, String reason, Instant at) {
        Allocation allocation = AllocationWriter.existing(draft, id);
        var verdict = new DeploymentStatus(healthy, at, allocation.isCanary(), reason, draft.index());
        AllocationWriter.decide(draft, allocation.withDeploymentStatus(verdict), Cause.DEPLOYMENT_HEALTH);
    }

    public static void forceReschedule(Draft draft, JobKey job) {
        draft.state()
                .table(Kind.ALLOCATION)
                .ofJob(job)
                .filter(it -> it.clientStatus() == ClientStatus.FAILED && it.nextAllocation() == null)
                .map(it -> it.withDesiredTransition(new DesiredTransition(false, true, false)))
                .forEach(it -> AllocationWriter.decide(draft, it, Cause.ALLOCATION_DESIRED));
    }
}
