package dev.caravan.ledger.deployments;

import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.allocations.AllocationWriter;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentBuilder;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** These rules move a deployment on, whether the scheduler or an operator asks. */
public final class DeploymentRules {
    /** @param revertedTo the version that the job went back to, if it did */
    public record Result(
            Deployment deployment,
            @Nullable Evaluation evaluation,
            @Nullable Long revertedTo) {}

    private static final String RUNNING = "Deployment is running";

    private DeploymentRules() {}

    public static Deployment put(Draft draft, Deployment deployment, Cause cause) {
        Deployment before = draft.state().deployment(deployment.id()).orElse(null);
        long now = Nanos.of(draft.now());
        Deployment stamped = DeploymentBuilder.builder(deployment)
                .createIndex(before == null ? draft.index() : before.createIndex())
                .createTime(before == null ? now : before.createTime())
                .modifyIndex(draft.index())
                .modifyTime(now)
                .build();
        draft.put(Kind.DEPLOYMENT, stamped, cause);
        boolean succeeds = stamped.status() == DeploymentPhase.SUCCESSFUL
                && (before == null || before.status() != DeploymentPhase.SUCCESSFUL);
        if (succeeds && jobOf(draft, stamped).isPresent()) {
            JobRules.markStable(draft, stamped.jobKey(), stamped.jobVersion(), true);
        }
        return stamped;
    }

    /** @param groups those to promote; empty for all */
    public static Result promote(Draft draft, DeploymentId id, Set<String> groups) {
        Deployment deployment = active(draft, id, "promote");
        var rollouts = new LinkedHashMap<>(deployment.taskGroups());
        groups.stream().filter(name -> !rollouts.containsKey(name)).findFirst().ifPresent(name -> {
            throw Refusal.invalid("the deployment has no group \"" + name + "\"");
        });
        rollouts.replaceAll(
                (name, rollout) -> rollout.isAwaitingPromotion() && (groups.isEmpty() || groups.contains(name))
                        ? promoteGroup(draft, name, rollout)
                        : rollout);
        if (rollouts.equals(deployment.taskGroups())) {
            throw Refusal.invalid("no canaries to promote");
        }
        Deployment promoted = deployment.withTaskGroups(rollouts);
        if (promoted.status() == DeploymentPhase.RUNNING) {
            promoted = promoted.withStatusDescription(runningDescription(promoted));
        }
        return evaluated(draft, put(draft, promoted, Cause.DEPLOYMENT_PROMOTION));
    }

    /** An operator's failing reverts if any group has {@code auto_revert}. */
    public static Result failByHand(Draft draft, DeploymentId id) {
        boolean revert =
                active(draft, id, "fail").taskGroups().values().stream().anyMatch(GroupRollout::autoRevert);
        return fail(draft, id, "Deployment marked as failed", revert);
    }

    public static Result fail(Draft draft, DeploymentId id, String description, boolean revert) {
        Deployment deployment = active(draft, id, "fail");
        JobOutline job = jobOf(draft, deployment).orElse(null);
        if (!revert || job == null || job.version() != deployment.jobVersion()) {
            return evaluated(draft, setStatus(draft, deployment, DeploymentPhase.FAILED, description));
        }
        JobOutline stable = draft.state().versions(job.key()).stream()
                .filter(it -> it.stable() && it.version() < job.version())
                .findFirst()
                .orElse(null);
        if (stable == null || stable.specHash().equals(job.specHash())) {
            // Going back to the same specification would fail and revert for ever.
            String why = stable == null
                    ? " - no stable job version to auto revert to"
                    : " - not rolling back to stable job version %d as current job has same specification"
                            .formatted(stable.version());
            return evaluated(draft, setStatus(draft, deployment, DeploymentPhase.FAILED, description + why));
        }
        String rollingBack = description + " - rolling back to job version " + stable.version();
        Deployment failed = setStatus(draft, deployment, DeploymentPhase.FAILED, rollingBack);
        var reverted = JobRules.register(draft, stable, OptionalLong.empty(), Trigger.DEPLOYMENT_WATCHER);
        return new Result(failed, reverted.evaluation(), stable.version());
    }

    public static Result pause(Draft draft, DeploymentId id, boolean pause) {
        Deployment deployment = active(draft, id, pause ? "pause" : "resume");
        if (pause) {
            return new Result(setStatus(draft, deployment, DeploymentPhase.PAUSED, "Deployment is paused"), null, null);
        }
        // The time spent paused is not held against the rollout.
        var rollouts = new LinkedHashMap<>(deployment.taskGroups());
        rollouts.replaceAll((_, rollout) -> withFreshDeadline(draft, rollout));
        Deployment resumed = deployment.withTaskGroups(rollouts);
        return evaluated(draft, setStatus(draft, resumed, DeploymentPhase.RUNNING, runningDescription(resumed)));
    }

    /** An operator's verdicts, as {@code health_check = "manual"} needs. */
    public static Result judge(Draft draft, DeploymentId id, Map<AllocId, Boolean> verdicts) {
        Deployment deployment = active(draft, id, "set the health of allocations in");
        verdicts.forEach((allocation, healthy) -> {
            if (!id.equals(AllocationWriter.existing(draft, allocation).deploymentId())) {
                throw Refusal.invalid("allocation " + allocation + " is not part of this deployment");
            }
            AllocationRules.judge(draft, allocation, healthy, healthy ? "" : "Marked unhealthy by hand", draft.now());
        });
        if (verdicts.containsValue(false)) {
            boolean revert = deployment.taskGroups().values().stream().anyMatch(GroupRollout::autoRevert);
            return fail(draft, id, "Failed due to unhealthy allocations", revert);
        }
        return evaluated(draft, deployment);
    }

    private static GroupRollout promoteGroup(Draft draft, String group, GroupRollout rollout) {
        List<Allocation> canaries = rollout.placedCanaries().stream()
                .flatMap(id -> draft.state().allocation(id).stream())
                .filter(Allocation::isLive)
                .toList();
        long healthy = canaries.stream()
                .map(Allocation::deploymentStatus)
                .filter(status -> status != null && status.isJudgedHealthy())
                .count();
        if (healthy < rollout.desiredCanaries()) {
            throw Refusal.invalid("Task group \"%s\" has %d/%d healthy allocations"
                    .formatted(group, healthy, rollout.desiredCanaries()));
        }
        for (Allocation canary : canaries) {
            DeploymentStatus was = canary.deploymentStatus();
            if (was != null) {
                var status = new DeploymentStatus(was.healthy(), was.timestamp(), false, was.reason(), draft.index());
                AllocationWriter.decide(draft, canary.withDeploymentStatus(status), Cause.DEPLOYMENT_PROMOTION);
            }
        }
        return withFreshDeadline(draft, rollout.withPromoted(true));
    }

    private static GroupRollout withFreshDeadline(Draft draft, GroupRollout rollout) {
        return rollout.requireProgressBy() == null
                ? rollout
                : rollout.withRequireProgressBy(draft.now().plus(rollout.progressDeadline()));
    }

    private static String runningDescription(Deployment deployment) {
        List<GroupRollout> waiting = deployment.taskGroups().values().stream()
                .filter(GroupRollout::isAwaitingPromotion)
                .toList();
        if (waiting.isEmpty()) {
            return RUNNING;
        }
        boolean automatic = waiting.stream().allMatch(GroupRollout::autoPromote);
        return RUNNING + (automatic ? " pending automatic promotion" : " but requires manual promotion");
    }

    private static Deployment active(Draft draft, DeploymentId id, String verb) {
        Deployment deployment = draft.state().deployment(id).orElseThrow(() -> Refusal.notFound("deployment"));
        if (!deployment.status().isActive()) {
            throw Refusal.invalid("can't " + verb + " terminal deployment: " + deployment.statusDescription());
        }
        return deployment;
    }

    private static Deployment setStatus(
            Draft draft, Deployment deployment, DeploymentPhase status, String description) {
        return put(draft, deployment.withStatus(status).withStatusDescription(description), Cause.DEPLOYMENT_STATUS);
    }

    /** The deployment's own job, and not a later one of the same name. */
    private static Optional<JobOutline> jobOf(Draft draft, Deployment deployment) {
        return draft.state().job(deployment.jobKey()).filter(job -> job.createIndex() == deployment.jobCreateIndex());
    }

    private static Result evaluated(Draft draft, Deployment deployment) {
        Evaluation evaluation = jobOf(draft, deployment)
                .map(job -> Evaluation.pending(EvalId.random(draft.random()), job, Trigger.DEPLOYMENT_WATCHER))
                .map(pending -> EvaluationRules.put(draft, pending.withDeploymentId(deployment.id())))
                .orElse(null);
        return new Result(deployment, evaluation, null);
    }
}
