package dev.caravan.scheduler.planning;

import dev.caravan.events.Topics;
import dev.caravan.events.plan.DryRun;
import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.deployments.DeploymentProgress;
import dev.caravan.scheduler.deployments.HealthJudge;
import dev.caravan.scheduler.deployments.HealthRuling;
import dev.caravan.scheduler.placement.PlannedFleet;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The planner decides the next plan of one job. It changes nothing that it is given. */
public final class Planner {
    /** The rest of a Kafka record is for the deployment and the evaluations, which come last. */
    private static final int BUDGET = Topics.MAX_RECORD_BYTES * 3 / 4;

    private final JobState state;
    private final PlannerInputs inputs;
    private final PlanDraft draft;
    private final EvaluationUpdates evaluations;
    private final Map<String, GroupReport> reports = new LinkedHashMap<>();

    private Planner(JobState state, Trigger cause, PlannerInputs inputs, long budget) {
        this.state = state;
        this.inputs = inputs;
        draft = new PlanDraft(state, budget);
        evaluations = new EvaluationUpdates(state, draft, cause, inputs);
    }

    /**
     * A change too large for one Kafka record is cut short, and goes on in the next decision.
     *
     * @param cause the trigger that the evaluation names, if the decision has to make its own
     */
    public static JobDecision decide(JobState state, Trigger cause, PlannerInputs inputs) {
        var planner = new Planner(state, cause, inputs, BUDGET);
        planner.plan();
        return planner.draft.fitsInARecord()
                ? planner.finish()
                : giveUp(
                        state,
                        "one allocation or deployment of the job is too large for a plan of 512 kB; use fewer ports, tasks or groups",
                        inputs);
    }

    /** Fails the evaluations that are due, for a job that cannot be decided. */
    public static JobDecision giveUp(JobState state, String why, PlannerInputs inputs) {
        var planner = new Planner(state, Trigger.JOB_REGISTER, inputs, BUDGET);
        planner.evaluations.fail(why);
        return planner.finish();
    }

    /** Returns what submitting this version would set off at once. */
    public static DryRun.Result dryRun(JobState state, JobOutline submitted, PlannerInputs inputs) {
        var planner = new Planner(state.with(submitted), Trigger.JOB_REGISTER, inputs, Long.MAX_VALUE);
        planner.plan();
        Map<AllocId, String> groupOfLive = state.allocations().stream()
                .filter(Allocation::isLive)
                .collect(Collectors.toMap(Allocation::id, Allocation::taskGroup));
        var preempted = new ArrayList<AllocId>();
        for (Step step : planner.finish().steps()) {
            if (step instanceof Step.Evict evict) {
                preempted.add(evict.allocation());
            } else if (step instanceof Step.Stop stop
                    && !stop.description().equals(StopReasons.UPDATING)
                    && !stop.description().equals(StopReasons.MIGRATING)) {
                String group = groupOfLive.get(stop.allocation());
                if (group != null) {
                    planner.reports.computeIfAbsent(group, _ -> new GroupReport()).stopped++;
                }
            }
        }
        var result = new DryRun.Result(new TreeMap<>(), new TreeMap<>(), preempted);
        planner.reports.forEach((group, report) -> {
            result.updates().put(group, report.updates());
            report.failure().ifPresent(metrics -> result.failures().put(group, metrics));
        });
        return result;
    }

    private JobDecision finish() {
        if (draft.isCutShort()) {
            draft.lookAgain(inputs.now());
        }
        return draft.decision();
    }

    private void plan() {
        JobOutline job = state.job();
        Deployment deployment = state.currentDeployment();
        cancelDeploymentsBut(deployment);
        new AllocationSweep(state, inputs, draft).run();
        if (job == null || job.stop()) {
            evaluations.answer(reports, null, List.of());
        } else if (job.isTemplate()) {
            evaluations.answer(reports, null, List.of("a periodic or parameterized job has no allocations of its own"));

        } else if (deployment == null || !deployment.status().isActive() || judge(job, deployment)) {
            reconcile(job, deployment);
        }
    }

    private void cancelDeploymentsBut(@Nullable Deployment current) {
        if (current != null) {
            draft.relyOn(current);
        }
        for (Deployment each : state.deployments()) {
            if (each.status().isActive() && (current == null || !each.id().equals(current.id()))) {
                draft.relyOn(each);
                draft.add(new Step.PutDeployment(each.withStatus(DeploymentPhase.CANCELLED)
                        .withStatusDescription("Cancelled due to newer version of job")));
            }
        }
    }

    /** Gives the verdicts that are due, and returns whether the deployment survives them. */
    private boolean judge(JobOutline job, Deployment deployment) {
        for (Allocation allocation : draft.awaitingVerdict()) {
            switch (HealthJudge.rule(state, allocation, inputs.connectivity(), inputs.now())) {
                case HealthRuling.Healthy _ -> verdict(allocation, true, "");
                case HealthRuling.Failed(String reason) -> verdict(allocation, false, reason);
                case HealthRuling.LookAgain(Instant at) -> draft.lookAgain(at);
                case HealthRuling.Wait _ -> {}
            }
        }
        DeploymentProgress rollout = rollout(job, deployment);
        Optional<Step.Fail> failure = draft.isCutShort() ? Optional.empty() : rollout.failure(state);
        if (failure.isPresent()) {
            draft.add(new Step.PutDeployment(rollout.counted(false)));
            draft.add(failure.get());
        }
        return failure.isEmpty();
    }

    private void verdict(Allocation allocation, boolean healthy, String reason) {
        if (draft.hasRoom()) {
            draft.judge(allocation, healthy, reason, inputs.now());
        }
    }

    private void reconcile(JobOutline job, @Nullable Deployment committed) {
        var planning =
                new PlanContext(job, state, inputs, draft, new PlannedFleet(inputs.feasibleCache()), evaluations);
        job.taskGroups().forEach(group -> SlotHandovers.conclude(planning, group));
        List<GroupPlanner> groups = job.taskGroups().stream()
                .map(group -> GroupPlanner.of(planning, group))
                .toList();
        groups.forEach(GroupPlanner::stopSurplus);
        groups.forEach(GroupPlanner::findOutdated);
        Deployment deployment = committed != null ? committed : begin(job, groups);
        for (GroupPlanner group : groups) {
            reports.put(group.name(), group.plan(DeploymentGate.of(deployment, group.name())));
        }
        boolean active = deployment != null && deployment.status().isActive();
        if (deployment != null && active) {
            advance(rollout(job, withTotals(deployment, groups)), committed);
        }
        evaluations.answer(reports, deployment != null && active ? deployment.id() : null, remarks(job));
    }

    /** A version gets one deployment, in the plan that first acts on it. */
    private @Nullable Deployment begin(JobOutline job, List<GroupPlanner> groups) {
        var rollouts = new LinkedHashMap<String, GroupRollout>();
        groups.forEach(group -> group.rollout().ifPresent(rollout -> rollouts.put(group.name(), rollout)));
        boolean rolledOut = state.allocations().stream()
                .anyMatch(each -> each.jobCreateIndex() == job.createIndex() && each.jobVersion() == job.version());
        return rollouts.isEmpty() || rolledOut
                ? null
                : DeploymentProgress.begin(DeploymentId.random(inputs.random()), job, rollouts);
    }

    /** A system job's totals follow the nodes. */
    private static Deployment withTotals(Deployment deployment, List<GroupPlanner> groups) {
        var rollouts = new LinkedHashMap<>(deployment.taskGroups());
        groups.forEach(group ->
                rollouts.computeIfPresent(group.name(), (_, rollout) -> rollout.withDesiredTotal(group.total())));
        return deployment.withTaskGroups(rollouts);
    }

    private void advance(DeploymentProgress rollout, @Nullable Deployment committed) {
        Deployment counted = rollout.counted(!draft.isCutShort());
        if (!counted.equals(committed)) {
            draft.add(new Step.PutDeployment(counted));
        }
        if (rollout.isDueForPromotion()) {
            draft.live().stream().filter(Allocation::isCanary).forEach(draft::relyOn);
            draft.add(new Step.Promote(counted.id()));
        }
        rollout.nextLook().ifPresent(draft::lookAgain);
    }

    private DeploymentProgress rollout(JobOutline job, Deployment deployment) {
        return new DeploymentProgress(job, deployment, draft::allocations, inputs.connectivity(), inputs.now());
    }

    private List<String> remarks(JobOutline job) {
        boolean capped = !inputs.fleet().config().memoryOversubscriptionEnabled()
                && job.taskGroups().stream()
                        .flatMap(group -> group.tasks().stream())
                        .anyMatch(task -> task.memoryMaxMb() != 0);
        return capped
                ? List.of(
                        "memory_max is not applied: memory oversubscription is turned off in the scheduler's configuration")
                : List.of();
    }
}
