package dev.caravan.scheduler.engine;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.FormatGate;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.planning.JobDecision;
import dev.caravan.scheduler.planning.Planner;
import dev.caravan.scheduler.planning.PlannerInputs;
import dev.caravan.scheduler.state.ClusterState;
import dev.caravan.scheduler.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan dispatcher runs the planner for each job to which something has happened, and sends the plans. */
final class PlanDispatcher {
    /** Plans leave, and events are read, at least this often under load. */
    private static final int STEPS_PER_ROUND = 128;

    /** A refusal means that something moved, which the next plan knows. A run of them means something worse. */
    private static final int REFUSALS_BEFORE_GIVING_UP = 20;

    private static final int REFUSALS_BEFORE_PAUSING = 5;
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration RETRY = Duration.ofSeconds(30);

    /** A change that helps no waiting job may still change why it waits. That is told soon, but not at once. */
    private static final Duration REFRESH_AFTER_NODE_CHANGE = Duration.ofSeconds(1);

    private static final Duration REFRESH_AFTER_RELEASE = Duration.ofSeconds(15);

    private record Refusals(int count, String last, Instant at) {}

    private final ClusterState cluster;
    private final PendingPlans pending;
    private final JobQueue queue = new JobQueue();
    private final BlockedJobs blocked = new BlockedJobs();
    private final Map<JobKey, Refusals> refusals = new HashMap<>();
    private final Consumer<SchedulerOutput.Problem> errors;
    private long fleetRevision;

    /** Every job is looked at once, since nothing says what happened before the snapshot. */
    PlanDispatcher(ClusterState cluster, PendingPlans pending, Consumer<SchedulerOutput.Problem> errors) {
        this.cluster = cluster;
        this.pending = pending;
        this.errors = errors;
        pending.undecided().forEach(plan -> placements(plan).forEach(cluster.fleet()::charge));
        cluster.jobs().forEach(job -> queue.add(job, Trigger.DEPLOYMENT_WATCHER));
        cluster.fleet().takeImproved();
        fleetRevision = cluster.fleet().revision();
    }

    JobQueue queue() {
        return queue;
    }

    void decided(Plan plan, @Nullable String refusal, Instant now) {
        JobKey job = plan.basis().job();
        if (job != null) {
            if (refusal == null) {
                refusals.remove(job);
                queue.resume(cluster.job(job));
            } else {
                placements(plan).forEach(cluster.fleet()::discharge);
                // A placement that never happened may have been all that held a drain's system jobs back.
                placements(plan)
                        .flatMap(cluster::systemJobsDueToLeave)
                        .forEach(due -> queue.add(due, Trigger.NODE_DRAIN));
                Refusals before = refusals.get(job);
                refusals.put(job, new Refusals(before == null ? 1 : before.count() + 1, refusal, now));
                queue.add(cluster.job(job), causeOf(plan));
            }
        }
    }

    /** Does a bounded amount of work, and returns when there will be more. */
    Instant work(PlannerInputs inputs) {
        queue.takeDue(inputs.now()).forEach(job -> queue.add(cluster.job(job), Trigger.DEPLOYMENT_WATCHER));
        offerFreedCapacity(inputs);
        int steps = 0;
        while (queue.hasNext() && !pending.isFull() && steps < STEPS_PER_ROUND) {
            steps += 1 + decide(queue.next(), inputs);
        }
        return queue.hasNext() && !pending.isFull() ? inputs.now() : queue.nextAlarm();
    }

    /** This runs before the queued jobs are decided, so that room goes first to those that have waited for it. */
    private void offerFreedCapacity(PlannerInputs inputs) {
        List<FleetHost> hosts = cluster.fleet().takeImproved();
        if (hosts.isEmpty()) {
            return;
        }
        boolean nodeChanged = fleetRevision != cluster.fleet().revision();
        fleetRevision = cluster.fleet().revision();
        Instant refresh = inputs.now().plus(nodeChanged ? REFRESH_AFTER_NODE_CHANGE : REFRESH_AFTER_RELEASE);
        for (JobKey job : blocked.jobs()) {
            if (!blocked.isHelpedBy(job, hosts, inputs.random())) {
                queue.addAt(job, refresh);
            } else if (!pending.isFull() && !pending.isBusyWith(job)) {
                decide(job, inputs);
            } else if (blocked.awaitsHandover(job)) {
                // The offer stands until this job can take it up.
                cluster.fleet().offerAgain(hosts);
                return;
            } else {
                queue.add(cluster.job(job), Trigger.QUEUED_ALLOCS);
            }
        }
    }

    /** Returns the number of steps sent. */
    private int decide(JobKey job, PlannerInputs inputs) {
        Refusals refused = refusals.get(job);
        if (pending.isBusyWith(job)) {
            return 0;
        }
        if (refused != null
                && refused.count() >= REFUSALS_BEFORE_PAUSING
                && inputs.now().isBefore(refused.at().plus(PAUSE))) {
            queue.addAt(job, refused.at().plus(PAUSE));
            return 0;
        }
        JobState state = cluster.job(job);
        JobDecision decision = decision(state, queue.begin(job), refused, inputs);
        blocked.put(state, decision);
        JobOutline outline = state.job();
        cluster.fleet().claim(job, outline == null ? 0 : outline.priority(), decision.claims());
        if (decision.lookAgain() != null) {
            queue.addAt(job, decision.lookAgain());
        }
        if (decision.steps().isEmpty()) {
            refusals.remove(job);
        } else {
            placements(pending.send(decision.basis(), decision.steps(), inputs.now()))
                    .forEach(cluster.fleet()::charge);
        }
        return decision.steps().size();
    }

    private JobDecision decision(JobState state, Trigger cause, @Nullable Refusals refused, PlannerInputs inputs) {
        if (refused != null && refused.count() >= REFUSALS_BEFORE_GIVING_UP) {
            return giveUp(
                    state,
                    refused.count() + " plans in a row were refused, the last because " + refused.last(),
                    null,
                    inputs);
        }
        try {
            JobDecision decision = Planner.decide(state, cause, inputs);
            FormatGate.require(cluster.formatLevel(), "Plan.Steps", decision.steps());
            return decision;
        } catch (RuntimeException e) {
            return giveUp(state, "the scheduler could not evaluate the job: " + e, e, inputs);
        }
    }

    /** One job's error is reported on its evaluations, and holds up no other. */
    private JobDecision giveUp(JobState state, String why, @Nullable RuntimeException cause, PlannerInputs inputs) {
        errors.accept(new SchedulerOutput.Problem("Job " + state.key() + ": " + why, cause));
        queue.addAt(state.key(), inputs.now().plus(RETRY));
        return Planner.giveUp(state, why, inputs);
    }

    private static Trigger causeOf(Plan plan) {
        for (Step step : plan.steps().reversed()) {
            if (step instanceof Step.PutEvaluation(Evaluation evaluation)
                    && evaluation.status() == EvalStatus.COMPLETE) {
                return evaluation.triggeredBy();
            }
        }
        return Trigger.DEPLOYMENT_WATCHER;
    }

    private static Stream<Allocation> placements(Plan plan) {
        return plan.steps().stream().filter(Step.Place.class::isInstance).map(step -> ((Step.Place) step).allocation());
    }
}
