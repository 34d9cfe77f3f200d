package dev.caravan.scheduler.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.events.plan.DryRun;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.allocations.StatusRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.membership.MembershipRules;
import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.plans.LeaseRules;
import dev.caravan.ledger.plans.PlanRules;
import dev.caravan.ledger.plans.SchedulerConfigRules;
import dev.caravan.ledger.publish.MessageSplitter;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.publish.SchedulerView;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeBuilder;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.engine.Scheduler;
import dev.caravan.scheduler.engine.SchedulerOutput;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A whole cluster on one thread, replayable from a seed: real schedulers and the real commit rules, with simulated time,
 * Kafka, agents and Consul. The {@link Invariants} are checked after every commit.
 */
public final class World {
    public static final Duration GRACE = Duration.ofSeconds(20);
    private static final Duration TICK = Duration.ofMillis(500);

    private final class Replica {
        final Scheduler scheduler = new Scheduler(GRACE, new Random(random.nextLong()));
        final LeaseRequest bid =
                new LeaseRequest(URI.create("http://scheduler-" + processes.size()), "process " + random.nextLong());
        boolean alive = true;
        boolean bids = true;
    }

    private final Random random;
    private final Network network;
    private final Machines machines = new Machines();
    private final List<Replica> processes = new ArrayList<>();
    private final List<Plan> plansSent = new ArrayList<>();
    private final Map<JobOutline, SpecHash> specs = new HashMap<>();
    private UnaryOperator<Plan> tampering = UnaryOperator.identity();
    private State state = State.empty("cluster", "timeline", 0);
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private long ticks;
    private long lapsedEpoch;
    private int refusals;
    private int snapshots;
    private Replica standby;

    public World(long seed) {
        random = new Random(seed);
        network = new Network(random);
        commit(Ledger::found);
        startScheduler();
        pass(1);
    }

    public World join(NodeBuilder... nodes) {
        commit(draft -> Stream.of(nodes)
                .forEach(node -> MembershipRules.register(
                        draft, new NodeRegistration(node.build(), "secret", "agent", 0, null), Invitation.TRUSTED)));
        return this;
    }

    public World image(String name, Program program) {
        machines.programs.put(name, program);
        return this;
    }

    /** Returns the submission's evaluation, as it stands once all that takes no time has happened. */
    public Evaluation submit(JobOutline... jobs) {
        var evaluations = new ArrayList<Evaluation>();
        commit(draft -> {
            for (JobOutline job : jobs) {

                evaluations.add(JobRules.register(draft, hashed(job), OptionalLong.empty(), Trigger.JOB_REGISTER)
                        .evaluation());
            }
        });
        return state.evaluation(evaluations.getLast().id()).orElseThrow();
    }

    public void stop(String job) {
        commit(draft -> JobRules.stop(draft, key(job), false, false));
    }

    /** @param deadlineSeconds 0 for none, and negative for at once */
    public void drain(String node, int deadlineSeconds) {
        commit(draft ->
                DrainRules.begin(draft, new NodeId(node), Duration.ofSeconds(deadlineSeconds), false, Map.of()));
    }

    public void configure(SchedulerConfig.Algorithm algorithm, boolean everyTypePreempts, boolean oversubscription) {
        var preemption = new SchedulerConfig.Preemption(true, everyTypePreempts, everyTypePreempts, everyTypePreempts);
        commit(draft -> SchedulerConfigRules.put(
                draft, new SchedulerConfig(algorithm, preemption, oversubscription, 0, 0), OptionalLong.empty()));
    }

    /** An operator's action, and all that follows from it at once. */
    public void commit(Consumer<Draft> change) {
        write(change);
        settle();
    }

    /** Commits without letting the schedulers react yet. */
    public void write(Consumer<Draft> change) {
        var draft = new Draft(state, now, random);
        change.accept(draft);
        Ledger.finish(draft).ifPresent(commit -> {
            State before = state;
            state = state.after(commit);
            refusals += (int) commit.outcomes().stream()
                    .filter(outcome -> outcome.refusal() != null)
                    .count();
            machines.see(commit);
            Trace.of(commit, now);
            Invariants.afterCommit(before, state, commit);
            PublicEvents.frames(state.timeline(), commit, MessageSplitter.WHOLE).forEach(this::publish);
        });
    }

    public void pass(int seconds) {
        pass(seconds, () -> {});
    }

    public void pass(int seconds, Runnable throughout) {
        for (Instant end = now.plusSeconds(seconds); now.isBefore(end); ) {
            now = now.plus(TICK);
            if (ticks % 2 == 0) {
                processes.stream()
                        .filter(process -> process.alive && process.bids)
                        .forEach(this::bid);
                publish(PublicEvents.head(state.timeline(), state.index()));
            }
            if (ticks++ % 4 == 0) {
                machines.heartbeats(state).forEach(this::publish);
            }
            List<StatusReport> reports = machines.reports(state, now);
            if (!reports.isEmpty()) {
                network.send(now, () -> write(draft -> reports.forEach(report -> StatusRules.accept(draft, report))));
            }
            settle();
            throughout.run();
        }
    }

    public void startStandby() {
        if (standby == null) {
            standby = startScheduler();
        }
    }

    /**
     * To the standby, or else to a new scheduler. An old one that lingers goes on sending plans, not knowing that its
     * lease has lapsed.
     */
    public void failOver(boolean oldOneLingers) {
        Replica heir = standby == null ? startScheduler() : standby;
        standby = null;
        for (Replica process : processes) {
            if (!process.equals(heir)) {
                process.alive = oldOneLingers && process.bids;
                process.bids = false;
            }
        }
        lapsedEpoch = state.lease().map(Lease::epoch).orElse(0L);
    }

    private Replica startScheduler() {
        processes.add(new Replica());
        return processes.getLast();
    }

    public void kafka(boolean present) {
        network.away = !present;
    }

    public void consul(boolean present) {
        machines.consulAway = !present;
    }

    public void reachable(String node, boolean reachable) {
        if (reachable) {
            machines.cutOff.remove(new NodeId(node));
        } else {
            machines.cutOff.add(new NodeId(node));
        }
    }

    /** The chance of each message to be lost, and likewise to be late or doubled. */
    public void faults(double rate) {
        network.faultRate = rate;
    }

    /** Changes plans on their way, to plant a fault or to commit something just before one. */
    public void tamper(UnaryOperator<Plan> change) {
        tampering = change;
    }

    public DryRun.Result dryRun(JobOutline job) {
        JobOutline next = JobRules.nextVersion(state, hashed(job), state.index() + 1, now);
        return processes
                .getLast()
                .scheduler
                .dryRun(new DryRun(state.index(), next), now)
                .orElseThrow();
    }

    private JobOutline hashed(JobOutline job) {
        return job.withSpecHash(specs.computeIfAbsent(job, _ -> new SpecHash("spec " + specs.size())));
    }

    private void bid(Replica process) {
        write(draft -> process.scheduler.onLease(LeaseRules.bid(draft, process.bid, lapsedEpoch)));
    }

    private void publish(EventFrame frame) {
        network.send(now, () -> living().forEach(scheduler -> scheduler.onFrame(frame, now)));
    }

    private void publish(Heartbeat heartbeat) {
        network.send(now, () -> living().forEach(scheduler -> scheduler.onHeartbeat(heartbeat, now)));
    }

    private Stream<Scheduler> living() {
        return processes.stream().filter(process -> process.alive).map(process -> process.scheduler);
    }

    private void settle() {
        for (int rounds = 0; ; rounds++) {
            Invariants.require(rounds < 2000, "the scheduler comes to rest at each instant", now);
            boolean busy = network.deliver(now);
            for (Scheduler scheduler : living().toList()) {
                busy |= obey(scheduler, scheduler.advance(now));
            }
            if (!busy) {
                return;
            }
        }
    }

    private boolean obey(Scheduler scheduler, SchedulerOutput output) {
        output.problems().forEach(problem -> {
            throw new AssertionError(problem.message(), problem.cause());
        });
        for (Plan plan : output.plans()) {
            plansSent.add(plan);
            network.send(now, () -> {
                Plan arrived = tampering.apply(plan);
                write(draft -> PlanRules.accept(draft, arrived));
            });
        }
        if (output.probe() != null) {
            publish(output.probe());
        }
        if (output.wantsSnapshot()) {
            snapshots++;
            scheduler.onSnapshot(SchedulerView.of(state), now);
        }
        return output.wantsSnapshot()
                || output.probe() != null
                || !output.plans().isEmpty()
                || !output.wakeAt().isAfter(now);
    }

    public static JobKey key(String job) {
        return new JobKey("default", job);
    }

    public State state() {
        return state;
    }

    public Instant now() {
        return now;
    }

    public List<Plan> plansSent() {
        return plansSent;
    }

    public int snapshots() {
        return snapshots;
    }

    public int refusals() {
        return refusals;
    }

    public JobOutline job(String job) {
        return state.job(key(job)).orElseThrow();
    }

    public Node node(String name) {
        return state.node(new NodeId(name)).orElseThrow();
    }

    /** Oldest first. */
    public List<Allocation> allocations(String job) {
        return state.table(Kind.ALLOCATION)
                .ofJob(key(job))
                .sorted(Comparator.comparingLong(Allocation::createIndex).thenComparing(Allocation::name))
                .toList();
    }

    public List<Allocation> live(String job) {
        return allocations(job).stream().filter(Allocation::isLive).toList();
    }

    /** The images that are live. */
    public List<String> images(String job) {
        return live(job).stream().map(Allocation::replacementHash).sorted().toList();
    }

    public Deployment deployment(String job, long version) {
        List<Deployment> found = state.table(Kind.DEPLOYMENT)
                .ofJob(key(job))
                .filter(each -> each.jobVersion() == version)
                .toList();
        assertThat(found).as("deployments of version %d", version).hasSize(1);
        return found.getFirst();
    }

    public List<Evaluation> evaluations(String job) {
        return state.table(Kind.EVALUATION)
                .ofJob(key(job))
                .sorted(Comparator.comparingLong(Evaluation::createIndex))
                .toList();
    }

    /** Why the job's group waits, as its blocked evaluation has it. */
    public List<String> reasons(String job) {
        return evaluations(job).stream()
                .filter(each -> each.status() == EvalStatus.BLOCKED)
                .flatMap(each -> each.failedTgAllocs().get("app").reasons().stream())
                .map(reason -> reason.text() + " " + reason.nodes())
                .toList();
    }
}
