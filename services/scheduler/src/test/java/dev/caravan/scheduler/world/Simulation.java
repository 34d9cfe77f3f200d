package dev.caravan.scheduler.world;

import static dev.caravan.scheduler.world.Jobs.*;
import static dev.caravan.scheduler.world.Jobs.lostAfter;
import static dev.caravan.scheduler.world.Jobs.migrate;
import static dev.caravan.scheduler.world.Jobs.neverReplaced;
import static dev.caravan.scheduler.world.Jobs.stopOnClientAfter;
import static dev.caravan.scheduler.world.Nodes.*;

import dev.caravan.events.plan.Step;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.deployments.DeploymentRules;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.ledger.garbage.GarbageRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.EphemeralDisk;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Reconcile;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.NodeBuilder;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.GroupOutlineBuilder;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Random jobs, operators and faults in a {@link World}, all from one seed; then calm, in which all must settle. */
public final class Simulation {
    private static final List<JobType> TYPES =
            List.of(JobType.SERVICE, JobType.SERVICE, JobType.SERVICE, JobType.BATCH, JobType.SYSTEM, JobType.SYSBATCH);

    private static final int ACTIONS = 30;
    private static final int LONGEST_CALM_SECONDS = 1800;

    private final World world;
    private final Random random;
    private final boolean keepsStandby;
    private final List<String> nodes = new ArrayList<>();

    public Simulation(long seed) {
        world = new World(seed);
        keepsStandby = seed % 4 == 1;
        random = new Random(~seed * 0x9E3779B97F4A7C15L);
        world.image("sick", Program.SICK)
                .image("flaky", Program.restartingEvery(6))
                .image("unpullable", Program.UNPULLABLE)
                .image("slow", Program.GOOD.exitingIn(15))
                .image("frail", Program.exiting(25, 1))
                .image("done", Program.exiting(3, 0))
                .image("long", Program.exiting(40, 0));
    }

    public World world() {
        return world;
    }

    public void run() {
        IntStream.range(0, random.nextInt(1, 5)).forEach(_ -> addNode());
        reconfigure();
        world.faults(pick(0.0, 0.02, 0.1));
        for (int action = 0; action < ACTIONS; action++) {
            if (keepsStandby) {
                world.startStandby();
            }
            act();
            world.pass(pick(0, 0, 1, 3, 8, 20));
        }
        calm();
        Invariants.atRest(world);
        world.state().table(Kind.ALLOCATION).all().forEach(Simulation::theBrokenAreNeverJudgedHealthy);
        world.state().table(Kind.JOB).all().forEach(this::aSuccessfulDeploymentLeavesNothingOld);
        if (keepsStandby) {
            aNewSchedulerFindsNothingToDo();
        }
        aNewSchedulerFindsNothingToDo();
        everyDrainCanBeForced();
    }

    private void act() {
        int job = random.nextInt(TYPES.size());
        JobKey key = World.key("job" + job);
        switch (random.nextInt(26)) {
            case 0 -> operate(draft -> JobRules.stop(draft, key, random.nextBoolean(), false));
            case 1 -> operate(draft -> DeploymentRules.pause(draft, anyDeployment(), random.nextBoolean()));
            case 2 -> operate(draft -> DeploymentRules.promote(draft, anyDeployment(), Set.of()));
            case 3 -> operate(draft -> DeploymentRules.failByHand(draft, anyDeployment()));
            case 4 ->
                operate(draft -> NodeRules.setEligibility(draft, new NodeId(anyNode()), pick(Eligibility.values())));
            case 5 -> operate(draft -> JobRules.evaluate(draft, key, random.nextBoolean()));
            case 6 -> addNode();
            case 7, 8 -> world.reachable(anyNode(), random.nextInt(3) == 0);
            case 9 -> world.failOver(random.nextBoolean());
            case 10 -> outage(world::kafka);
            case 11 -> outage(world::consul);
            case 12 ->
                operate(draft ->
                        GarbageRules.collectJob(draft, new Garbage(world.now(), world.now(), world.now()), key));
            case 13, 14 ->
                operate(draft -> DrainRules.begin(
                        draft,
                        new NodeId(anyNode()),
                        Duration.ofSeconds(pick(-1, 0, 15, 90, 90)),
                        random.nextInt(4) == 0,
                        Map.of()));
            case 15 ->
                operate(draft -> DrainRules.cancel(draft, new NodeId(anyNode()), random.nextInt(4) > 0, Map.of()));
            case 16 -> {
                List<Allocation> live = world.live(key.id());
                if (live.isEmpty()) {
                    reconfigure();
                } else {
                    operate(draft -> AllocationRules.stopByHand(
                            draft, live.get(random.nextInt(live.size())).id(), false));
                }
            }
            default ->
                world.submit(
                        job(key.id(), TYPES.get(job), anyGroup(TYPES.get(job))).withPriority(pick(20, 50, 55, 80)));
        }
    }

    private void reconfigure() {
        world.configure(pick(SchedulerConfig.Algorithm.values()), random.nextInt(4) > 0, true);
    }

    private DisconnectStrategy anyDisconnect() {
        return switch (random.nextInt(8)) {
            case 0, 1, 2 -> lostAfter(pick(15, 600), pick(Reconcile.values()));
            case 3 -> pick(stopOnClientAfter(15), neverReplaced());
            default -> null;
        };
    }

    private GroupOutlineBuilder anyGroup(JobType type) {
        boolean runsOnce = type == JobType.BATCH || type == JobType.SYSBATCH;
        boolean perNode = type == JobType.SYSTEM || type == JobType.SYSBATCH;
        String image = runsOnce
                ? pick("done", "long", "unpullable")
                : random.nextInt(4) == 0 ? Program.BROKEN.get(random.nextInt(3)) : pick("one", "two", "slow", "frail");
        int count = perNode ? 1 : random.nextInt(6);
        // What forces a replacement must follow from the image, as it follows from the replacement hash.
        int shape = Math.floorMod(image.hashCode(), 3);
        GroupOutlineBuilder group = (runsOnce ? group(image, count) : web(image, count))
                .tasks(needing(300L + 500L * shape))
                .networks(network(port("http", image.equals("slow") ? 7100 : 0)))
                .reschedulePolicy(attempts(random.nextInt(3)))
                .ephemeralDisk(new EphemeralDisk(false, image.equals("two"), 300))
                .migrate(migrate(pick(0, 1, 1, 1, 2, 3)))
                .disconnect(anyDisconnect())
                .constraints(
                        random.nextInt(5) == 0
                                ? List.of(pick(
                                        new Constraint("", "", "distinct_hosts"),
                                        new Constraint("${meta.rack}", "1", "distinct_property"),
                                        new Constraint("${meta.rack}", "r0", "=")))
                                : List.of());
        return runsOnce
                ? group
                : group.update(update().maxParallel(pick(0, 1, 1, 1, 2, 3))
                        .canary(pick(0, 0, 1, 2) * (perNode ? 40 : 1))
                        .autoPromote(random.nextBoolean())
                        .autoRevert(random.nextBoolean())
                        .build());
    }

    private void addNode() {
        NodeBuilder node = node("node" + nodes.size())
                .meta(Map.of("rack", "r" + random.nextInt(2)))
                .reservedResources(reserving(pick("", "20006-32000", "0-8000")));
        nodes.add(node.name());
        world.join(node);
    }

    private void outage(Consumer<Boolean> part) {
        part.accept(false);
        world.pass(pick(2, 8, 30));
        act();
        part.accept(true);
    }

    /** Not waiting for the scheduler, so that operators race with its plans. */
    private void operate(Consumer<Draft> action) {
        try {
            world.write(action);
        } catch (Refusal refused) {
            // As any operator may be, such as for promoting too early; the next action follows at once.
            world.pass(0);
        }
    }

    private void calm() {
        world.faults(0);
        nodes.forEach(node -> world.reachable(node, true));
        world.image("frail", Program.GOOD).pass(30);
        for (int waited = 0; isBusy(); waited += 20) {
            Invariants.require(
                    waited < LONGEST_CALM_SECONDS,
                    "once faults stop, all settles",
                    "deployments or evaluations are still open");
            deployments().forEach(deployment -> {
                operate(draft -> DeploymentRules.promote(draft, deployment.id(), Set.of()));
                if (deployment.status() == DeploymentPhase.PAUSED) {
                    operate(draft -> DeploymentRules.pause(draft, deployment.id(), false));
                }
            });
            world.pass(20);
        }
    }

    private boolean isBusy() {
        long recently = Nanos.of(world.now().minusSeconds(20));
        return !deployments().isEmpty()
                || world.state()
                        .table(Kind.NODE)
                        .all()
                        .anyMatch(node -> node.drainStrategy() != null
                                && node.drainStrategy().forceDeadline() != null)
                || world.state()
                        .table(Kind.ALLOCATION)
                        .all()
                        .anyMatch(each -> each.isLive()
                                && (each.arriving() || each.replacementHash().equals("long")))
                || world.state().table(Kind.EVALUATION).all().anyMatch(this::isImminent)
                || world.state()
                        .table(Kind.ALLOCATION)
                        .all()
                        .anyMatch(each -> !each.replacementHash().equals("flaky") && each.modifyTime() > recently)
                || world.state()
                        .table(Kind.ALLOCATION)
                        .all()
                        .anyMatch(each -> !each.isLive() && (!each.isSettled() || each.modifyTime() > recently));
    }

    /** A system job that cannot start is retried for ever, at ever longer intervals. */
    private boolean isImminent(Evaluation evaluation) {
        boolean distant = evaluation.waitUntil() != null
                && evaluation.waitUntil().isAfter(world.now().plusSeconds(30));
        return evaluation.status() == EvalStatus.PENDING && !distant;
    }

    private static void theBrokenAreNeverJudgedHealthy(Allocation allocation) {
        boolean healthy = allocation.deploymentStatus() != null
                && allocation.deploymentStatus().isJudgedHealthy();
        Invariants.require(
                !healthy || !Program.BROKEN.contains(allocation.replacementHash()),
                "the broken are never judged healthy",
                allocation);
    }

    private void aSuccessfulDeploymentLeavesNothingOld(JobOutline job) {
        boolean old = world.live(job.id()).stream()
                // A system job is not replaced on a node that takes nothing new.
                .filter(each -> !each.isHandingOver())
                .filter(each -> job.type() != JobType.SYSTEM
                        || world.node(each.nodeName()).schedulingEligibility() == Eligibility.ELIGIBLE)
                .anyMatch(each -> each.jobVersion() != job.version() || each.isCanary());
        // One that was out of reach during the rollout is replaced later, and may have to wait.
        boolean waits = job.type() == JobType.SYSTEM
                && world.evaluations(job.id()).stream()
                        .anyMatch(each -> !each.status().isTerminal());
        // Nor is one that came back taken down while others have failed for good.
        boolean needed = job.type() == JobType.SERVICE
                && world.live(job.id()).size()
                        < job.taskGroups().stream()
                                .mapToInt(GroupOutline::count)
                                .sum()
                && world.evaluations(job.id()).stream()
                        .anyMatch(each -> each.statusDescription().contains("is not replaced"));
        Invariants.require(
                !job.stable() || !old || waits || needed, "a successful deployment leaves nothing old", job.id());
    }

    /** If it did, the last one missed a wake-up, or acted on something that is not in the committed state. */
    private void aNewSchedulerFindsNothingToDo() {
        State before = world.state();
        world.failOver(false);
        world.plansSent().clear();
        world.pass(3);
        List<Step> steps = world.plansSent().stream()
                .filter(plan ->
                        plan.epoch() == world.state().lease().orElseThrow().epoch())
                .flatMap(plan -> plan.steps().stream())
                .filter(step -> !rewordsAReason(step, before))
                .toList();
        Invariants.require(steps.isEmpty(), "a new scheduler finds nothing to do", steps);
    }

    private void everyDrainCanBeForced() {
        List<String> draining = nodes.stream()
                .filter(node -> world.node(node).drainStrategy() != null)
                .toList();
        draining.forEach(node -> world.drain(node, -1));
        // A slow service takes 15 s to exit, and a slow system job as long again.
        for (int waited = 0; draining.stream().anyMatch(node -> world.node(node).drainStrategy() != null); waited++) {
            Invariants.require(waited < 35, "a forced drain ends", draining);
            world.pass(1);
        }
    }

    /** A node that has only grown fuller wakes no waiting job, though it may now refuse by an earlier rule. */
    private static boolean rewordsAReason(Step step, State before) {
        return step instanceof Step.PutEvaluation(var evaluation)
                && evaluation.status() == EvalStatus.BLOCKED
                && before.evaluation(evaluation.id()).isPresent();
    }

    private List<Deployment> deployments() {
        return world.state()
                .table(Kind.DEPLOYMENT)
                .all()
                .filter(each -> each.status().isActive())
                .toList();
    }

    private DeploymentId anyDeployment() {
        List<Deployment> active = deployments();
        return active.isEmpty()
                ? new DeploymentId("none")
                : active.get(random.nextInt(active.size())).id();
    }

    private String anyNode() {
        return nodes.get(random.nextInt(nodes.size()));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
