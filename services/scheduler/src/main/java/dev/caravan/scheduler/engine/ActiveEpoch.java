package dev.caravan.scheduler.engine;

import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.plan.DryRun;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.deployments.HealthJudge;
import dev.caravan.scheduler.deployments.HealthRuling;
import dev.caravan.scheduler.liveness.Connectivity;
import dev.caravan.scheduler.placement.FeasibleNodesCache;
import dev.caravan.scheduler.planning.Planner;
import dev.caravan.scheduler.planning.PlannerInputs;
import dev.caravan.scheduler.state.ClusterState;
import dev.caravan.scheduler.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** An active epoch is the scheduler's work on one timeline, from catching up with its lease until it loses that. */
final class ActiveEpoch {
    private static final Duration TICK = Duration.ofSeconds(1);

    /** The view is rebuilt with each snapshot. What was heard, and the plans under way, outlive it. */
    private record View(ClusterState cluster, FeasibleNodesCache feasibleCache, PlanDispatcher dispatcher) {}

    private final long epoch;
    private final RandomGenerator random;
    private final Connectivity connectivity;
    private final PendingPlans pending;
    private final NodeStatusPlanner nodes;
    private final List<SchedulerOutput.Problem> problems = new ArrayList<>();
    private View view;
    private Instant nextTick;

    ActiveEpoch(long epoch, CommittedState committed, Duration heartbeatGrace, RandomGenerator random, Instant now) {
        this.epoch = epoch;
        this.random = random;
        connectivity = new Connectivity(epoch, now);
        pending = new PendingPlans(epoch, committed.lastDecided(epoch));
        nodes = new NodeStatusPlanner(heartbeatGrace);
        nextTick = now;
        view = view(committed.cluster(), pending, problems::add);
        view.cluster().fleet().hosts().forEach(host -> connectivity.track(host.node(), now));
    }

    private static View view(ClusterState cluster, PendingPlans pending, Consumer<SchedulerOutput.Problem> problems) {
        return new View(
                cluster, new FeasibleNodesCache(cluster.fleet()), new PlanDispatcher(cluster, pending, problems));
    }

    /** Returns whether the decided plans were committed or refused, the new state shows the result. */
    void repair(CommittedState committed, Instant now) {
        pending.decidedUpTo(committed.lastDecided(epoch), now);
        view = view(committed.cluster(), pending, problems::add);
        view.cluster().fleet().hosts().forEach(host -> connectivity.track(host.node(), now));
    }

    /** Returns false if something is missing before this frame. */
    boolean read(CommittedState committed, EventFrame frame, Instant now) {
        boolean whole = committed.read(frame, new Reactions(now));
        if (whole) {
            connectivity.heardJobApi(now);
        }
        return whole;
    }

    void hear(Heartbeat heartbeat, Instant now) {
        if (connectivity.hear(heartbeat, now) && heartbeat instanceof Heartbeat.Agent agent) {
            nodes.heard(agent.node(), view.cluster().fleet());
        }
    }

    /** @param mayDecide false while the view is known to be behind */
    SchedulerOutput advance(Instant now, boolean mayDecide, boolean wantsSnapshot) {
        // A clock that was set back must not silence the probes.
        boolean tick = !now.isBefore(nextTick) || nextTick.isAfter(now.plus(TICK));
        nextTick = tick ? now.plus(TICK) : nextTick;
        Instant nextWork = Instant.MAX;
        if (mayDecide) {
            nodes.plan(view.cluster(), inputs(now), pending, tick);
            nextWork = view.dispatcher().work(inputs(now));
        }
        List<Plan> plans = pending.takeOutgoing(now);
        List<SchedulerOutput.Problem> told = List.copyOf(problems);
        problems.clear();
        Instant wakeAt = Collections.min(List.of(nextTick, nextWork, pending.resendAt()));
        return new SchedulerOutput(plans, tick ? connectivity.probe(now) : null, wantsSnapshot, told, wakeAt);
    }

    Duration planWait(Instant now) {
        return pending.waited(now);
    }

    DryRun.Result dryRun(JobOutline job, Instant now) {
        return Planner.dryRun(view.cluster().job(job.key()), job, inputs(now));
    }

    private PlannerInputs inputs(Instant now) {
        return new PlannerInputs(view.cluster().fleet(), view.feasibleCache(), connectivity, now, random);
    }

    private final class Reactions implements ClusterState.Observer {
        private final Instant now;

        Reactions(Instant now) {
            this.now = now;
        }

        @Override
        public void jobChanged(JobState job, Trigger cause) {
            view.dispatcher().queue().add(job, cause);
        }

        /** Only this allocation is looked at, and the job is woken only when a verdict will be due. */
        @Override
        public void routineReport(JobState job, Allocation allocation) {
            if (allocation.awaitsVerdict()) {
                follow(job, HealthJudge.rule(job, allocation, connectivity, now));
            }
            if (allocation.arriving() && allocation.isLive()) {
                follow(job, HealthJudge.ruleOnArrival(job, allocation, connectivity, now));
            }
        }

        private void follow(JobState job, HealthRuling ruling) {
            switch (ruling) {
                case HealthRuling.Healthy _, HealthRuling.Failed _ -> jobChanged(job, Trigger.DEPLOYMENT_WATCHER);
                case HealthRuling.LookAgain(Instant at) ->
                    view.dispatcher().queue().addAt(job.key(), at);
                case HealthRuling.Wait _ -> {}
            }
        }

        @Override
        public void nodeChanged(Node node) {
            connectivity.track(node, now);
        }

        @Override
        public void nodeRemoved(NodeId node) {
            connectivity.forget(node);
        }

        @Override
        public void planDecided(PlanOutcome outcome) {
            if (outcome.epoch() == epoch) {
                pending.decidedUpTo(outcome.sequence(), now)
                        .forEach(plan -> view.dispatcher().decided(plan, outcome.refusal(), now));
            }
        }
    }
}
