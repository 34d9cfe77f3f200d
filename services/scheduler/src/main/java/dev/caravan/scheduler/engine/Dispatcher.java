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
import dev.caravan.scheduler.fleet.Host;
import dev.caravan.scheduler.planning.Decision;
import dev.caravan.scheduler.planning.Planner;
import dev.caravan.scheduler.planning.Situation;
import dev.caravan.scheduler.state.Cluster;
import dev.caravan.scheduler.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each job its turn with the planner when something has happened to it, and sends the plans. */
final class Dispatcher {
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

    private final Cluster cluster;
    private final Pipeline pipeline;
    private final Agenda agenda = new Agenda();
    private final Waitlist waitlist = new Waitlist();
    private final Map<JobKey, Refusals> refusals = new HashMap<>();
    private final Consumer<Output.Trouble> troubles;
    private long fleetRevision;

    /** Every job is looked at once, since nothing says what happened before the snapshot. */
    Dispatcher(Cluster cluster, Pipeline pipeline, Consumer<Output.Trouble> troubles) {
        this.cluster = cluster;
        this.pipeline = pipeline;
        this.troubles = troubles;
        pipeline.undecided().forEach(plan -> placements(plan).forEach(cluster.fleet()::charge));
        cluster.jobs().forEach(job -> agenda.add(job, Trigger.DEPLOYMENT_WATCHER));
        cluster.fleet().takeImproved();
        fleetRevision = cluster.fleet().revision();
    }

    Agenda agenda() {
        return agenda;
    }

    void decided(Plan plan, @Nullable String refusal, Instant now) {
        JobKey job = plan.basis().job();
        if (job != null) {
            if (refusal == null) {
                refusals.remove(job);
                agenda.resume(cluster.job(job));
            } else {
                placements(plan).forEach(cluster.fleet()::discharge);
                // A placement that never happened may have been all that held a drain's system jobs back.
                placements(plan)
                        .flatMap(cluster::systemJobsDueToLeave)
                        .forEach(due -> agenda.add(due, Trigger.NODE_DRAIN));
                Refusals before = refusals.get(job);
                refusals.put(job, new Refusals(before == null ? 1 : before.count() + 1, refusal, now));
                agenda.add(cluster.job(job), causeOf(plan));
            }
        }
    }

    /** Does a bounded amount of work, and returns when there will be more. */
    Instant work(Situation situation) {
        agenda.takeDue(situation.now()).forEach(job -> agenda.add(cluster.job(job), Trigger.DEPLOYMENT_WATCHER));
        offerRoom(situation);
        int steps = 0;
        while (agenda.hasTurns() && !pipeline.isFull() && steps < STEPS_PER_ROUND) {
            steps += 1 + decide(agenda.nextTurn(), situation);
        }
        return agenda.hasTurns() && !pipeline.isFull() ? situation.now() : agenda.nextAlarm();
    }

    /** Comes before the other jobs' turns, so that room goes first to those that have waited for it. */
    private void offerRoom(Situation situation) {
        List<Host> hosts = cluster.fleet().takeImproved();
        if (hosts.isEmpty()) {
            return;
        }
        boolean nodeChanged = fleetRevision != cluster.fleet().revision();
        fleetRevision = cluster.fleet().revision();
        Instant refresh = situation.now().plus(nodeChanged ? REFRESH_AFTER_NODE_CHANGE : REFRESH_AFTER_RELEASE);
        for (JobKey job : waitlist.jobs()) {
            if (!waitlist.isHelpedBy(job, hosts, situation.random())) {
                agenda.addAt(job, refresh);
            } else if (!pipeline.isFull() && !pipeline.isBusyWith(job)) {
                decide(job, situation);
            } else if (waitlist.awaitsHandover(job)) {
                // The offer stands until this job can take it up.
                cluster.fleet().offerAgain(hosts);
                return;
            } else {
                agenda.add(cluster.job(job), Trigger.QUEUED_ALLOCS);
            }
        }
    }

    /** Returns the number of steps sent. */
    private int decide(JobKey job, Situation situation) {
        Refusals refused = refusals.get(job);
        if (pipeline.isBusyWith(job)) {
            return 0;
        }
        if (refused != null
                && refused.count() >= REFUSALS_BEFORE_PAUSING
                && situation.now().isBefore(refused.at().plus(PAUSE))) {
            agenda.addAt(job, refused.at().plus(PAUSE));
            return 0;
        }
        JobState state = cluster.job(job);
        Decision decision = decision(state, agenda.begin(job), refused, situation);
        waitlist.put(state, decision);
        JobOutline outline = state.job();
        cluster.fleet().claim(job, outline == null ? 0 : outline.priority(), decision.claims());
        if (decision.lookAgain() != null) {
            agenda.addAt(job, decision.lookAgain());
        }
        if (decision.steps().isEmpty()) {
            refusals.remove(job);
        } else {
            placements(pipeline.send(decision.basis(), decision.steps(), situation.now()))
                    .forEach(cluster.fleet()::charge);
        }
        return decision.steps().size();
    }

    private Decision decision(JobState state, Trigger cause, @Nullable Refusals refused, Situation situation) {
        if (refused != null && refused.count() >= REFUSALS_BEFORE_GIVING_UP) {
            return giveUp(
                    state,
                    refused.count() + " plans in a row were refused, the last because " + refused.last(),
                    null,
                    situation);
        }
        try {
            Decision decision = Planner.decide(state, cause, situation);
            FormatGate.require(cluster.formatLevel(), "Plan.Steps", decision.steps());
            return decision;
        } catch (RuntimeException e) {
            return giveUp(state, "the scheduler could not evaluate the job: " + e, e, situation);
        }
    }

    /** One job's trouble is told on its evaluations, and holds up no other. */
    private Decision giveUp(JobState state, String why, @Nullable RuntimeException cause, Situation situation) {
        troubles.accept(new Output.Trouble("Job " + state.key() + ": " + why, cause));
        agenda.addAt(state.key(), situation.now().plus(RETRY));
        return Planner.giveUp(state, why, situation);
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
