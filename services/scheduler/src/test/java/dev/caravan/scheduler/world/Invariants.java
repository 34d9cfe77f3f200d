package dev.caravan.scheduler.world;

import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What must hold of the committed state. It is worked out from that state alone, with none of the scheduler's code. */
public final class Invariants {
    private static final String UPDATING = "alloc is being updated due to job update";

    private Invariants() {}

    static void afterCommit(State before, State after, Commit commit) {
        commit.outcomes().forEach(Invariants::plansAreWellFormed);
        var nodes = new LinkedHashSet<NodeId>();
        var jobs = new LinkedHashSet<JobKey>();
        for (Change<?> change : commit.changes()) {
            if (change.value() instanceof Allocation allocation) {
                Allocation was = before.allocation(allocation.id()).orElse(null);
                if (was == null) {
                    nodes.add(allocation.nodeId());
                    jobs.add(allocation.jobKey());
                    finishedWorkIsNeverRerun(before, allocation);
                    onlyCanariesRunAVersionOnTrial(before, after, allocation);
                    DrainInvariants.afterPlacement(before, allocation);
                    DisruptionInvariants.afterPlacement(before, after, allocation);
                } else if (was.allocModifyIndex() != allocation.allocModifyIndex()) {
                    jobs.add(allocation.jobKey());
                    if (was.isLive() && allocation.desiredDescription().equals(UPDATING)) {
                        maxParallelIsRespected(after, allocation);
                    }
                    DrainInvariants.afterChange(before, after, was, allocation);
                    DisruptionInvariants.afterChange(before, after, was, allocation);
                }
            } else if (change.value() instanceof Node node) {
                before.node(node.id()).ifPresent(was -> DrainInvariants.afterChange(after, was, node));
            }
        }
        nodes.forEach(node -> noNodeIsOvercommitted(after, after.node(node).orElseThrow()));
        nodes.forEach(node -> noPortIsGivenTwice(after, after.node(node).orElseThrow()));
        jobs.forEach(job -> noIndexRunsTwice(after, job));
    }

    /** For when the scheduler has had the chance to react to all that happened. */
    public static void atRest(World world) {
        everyEvaluationIsAnswered(world);
        world.state().table(Kind.JOB).all().forEach(job -> nothingIsUnplacedWithoutAReason(world, job));
        world.state().table(Kind.DEPLOYMENT).all().forEach(Invariants::everyDeploymentHasADeadlineOrAwaitsAnOperator);
        world.state().table(Kind.ALLOCATION).all().forEach(each -> DisruptionInvariants.atRest(world, each));
        world.state().table(Kind.NODE).all().forEach(node -> DrainInvariants.atRest(world, node));
    }

    private static void plansAreWellFormed(PlanOutcome outcome) {
        String refusal = outcome.refusal();
        require(
                refusal == null || refusal.contains("moved from") || refusal.endsWith("is gone"),
                "plans are well formed",
                refusal);
    }

    private static void noNodeIsOvercommitted(State state, Node node) {
        List<AllocatedResources> held = on(state, node)
                .filter(each -> !each.clientStatus().isTerminal())
                .map(Allocation::allocatedResources)
                .toList();
        long cpu = held.stream().mapToLong(AllocatedResources::peakCpu).sum()
                + node.reservedResources().cpu().shares();
        long memory = held.stream().mapToLong(AllocatedResources::peakMemoryMb).sum()
                + node.reservedResources().memory().memoryMb();
        require(
                cpu <= node.nodeResources().cpu().shares()
                        && memory <= node.nodeResources().memory().memoryMb(),
                "no node is overcommitted",
                node.name());
    }

    private static void noPortIsGivenTwice(State state, Node node) {
        var seen = new HashSet<String>();
        on(state, node)
                .filter(each -> !each.isSettled())
                .flatMap(each -> each.allocatedResources().allPorts())
                .forEach(port -> {
                    boolean reserved = node.reservedResources()
                            .networks()
                            .reservedHostPorts()
                            .containing(port.value())
                            .isPresent();
                    require(
                            seen.add(port.hostIp().withPort(port.value())) && !reserved,
                            "no port is given twice, or while reserved",
                            port);
                });
    }

    /** One that is handing over is meant to go. Whether it may stay that long is another invariant's concern. */
    private static void noIndexRunsTwice(State state, JobKey job) {
        var seen = new HashSet<String>();
        state.table(Kind.ALLOCATION)
                .ofJob(job)
                .filter(each -> each.isLive() && each.nextAllocation() == null)
                .forEach(each -> require(
                        seen.add(slot(each) + " v" + each.jobVersion()),
                        "no index runs twice in one version",
                        each.name()));
    }

    private static void finishedWorkIsNeverRerun(State before, Allocation placed) {
        boolean runsOnce = placed.jobType() == JobType.BATCH || placed.jobType() == JobType.SYSBATCH;
        boolean finished = runsOnce
                && siblings(before, placed)
                        .filter(each -> each.jobVersion() == placed.jobVersion()
                                && slot(each).equals(slot(placed)))
                        .anyMatch(each -> each.clientStatus() == ClientStatus.COMPLETE
                                && each.desiredStatus() == DesiredStatus.RUN);
        require(!finished, "finished work is never rerun", placed.name());
    }

    private static void onlyCanariesRunAVersionOnTrial(State before, State after, Allocation placed) {
        boolean onTrial = deployment(after, placed, placed.jobVersion())
                .map(deployment -> deployment.taskGroups().get(placed.taskGroup()))
                .filter(GroupRollout::isAwaitingPromotion)
                .isPresent();
        boolean current = before.job(placed.jobKey()).orElseThrow().version() == placed.jobVersion();
        boolean followsItsKind = Optional.ofNullable(placed.previousAllocation())
                .flatMap(before::allocation)
                .filter(previous -> previous.jobVersion() == placed.jobVersion())
                .isPresent();
        require(
                !onTrial || !current || placed.isCanary() || followsItsKind,
                "only canaries run a version on trial",
                placed.name());
    }

    /** Counts the slots that this deployment has taken down and not yet made good. */
    private static void maxParallelIsRespected(State state, Allocation stopped) {
        JobOutline job = state.job(stopped.jobKey()).orElseThrow();
        Deployment deployment = deployment(state, stopped, job.version()).orElse(null);
        if (deployment == null) {
            return;
        }
        Set<String> served = siblings(state, stopped)
                .filter(each -> each.deploymentStatus() != null
                        && each.deploymentStatus().isJudgedHealthy()
                        && each.jobVersion() == job.version())
                .map(Invariants::slot)
                .collect(Collectors.toSet());
        long down = siblings(state, stopped)
                .filter(each -> each.desiredDescription().equals(UPDATING) && madeWayFor(state, each, deployment))
                .filter(each -> job.type() == JobType.SERVICE
                        || (isUsable(state, each.nodeId())
                                && !wasPreemptedThere(state, each)
                                && isSureToBeWanted(state, job, each)))
                .map(Invariants::slot)
                .filter(slot -> !served.contains(slot))
                .distinct()
                .count();
        require(
                down <= job.group(stopped.taskGroup()).orElseThrow().update().maxParallel(),
                "max_parallel is respected",
                stopped.name());
    }

    /** Whether its slot holds an allocation of the deployment, or is still wanted and empty. */
    private static boolean madeWayFor(State state, Allocation stopped, Deployment deployment) {
        if (stopped.nextAllocation() != null) {
            return state.allocation(stopped.nextAllocation())
                    .filter(next -> deployment.id().equals(next.deploymentId()))
                    .isPresent();
        }
        int count = state.job(stopped.jobKey())
                .flatMap(job -> job.group(stopped.taskGroup()))
                .orElseThrow()
                .count();
        return stopped.index() < count
                && siblings(state, stopped)
                        .noneMatch(
                                each -> slot(each).equals(slot(stopped)) && each.createIndex() > stopped.createIndex());
    }

    private static void everyEvaluationIsAnswered(World world) {
        world.state().table(Kind.EVALUATION).all().forEach(each -> {
            boolean delayed = each.waitUntil() != null && each.waitUntil().isAfter(world.now());
            require(each.status() != EvalStatus.PENDING || delayed, "every evaluation is answered", each);
        });
    }

    private static void nothingIsUnplacedWithoutAReason(World world, JobOutline job) {
        if (job.stop() || job.type() == JobType.SYSBATCH) {
            return;
        }
        List<Evaluation> evaluations = world.evaluations(job.id());
        for (GroupOutline group : job.taskGroups()) {
            long filled = world.allocations(job.id()).stream()
                    .filter(each -> each.taskGroup().equals(group.name()) && each.jobCreateIndex() == job.createIndex())
                    .filter(each -> each.desiredStatus() == DesiredStatus.RUN && each.nextAllocation() == null)
                    .map(Invariants::slot)
                    .distinct()
                    .count();
            boolean blocked = evaluations.stream()
                    .filter(each -> each.status() == EvalStatus.BLOCKED)
                    .map(each -> each.failedTgAllocs().get(group.name()))
                    .anyMatch(metrics -> metrics != null && !metrics.reasons().isEmpty());
            boolean held = evaluations.stream()
                    .anyMatch(each -> each.modifyIndex() > job.jobModifyIndex()
                            && each.statusDescription().contains("\"" + group.name() + "\" wait: "));
            require(filled >= group.count() || blocked || held, "nothing is unplaced without a reason", job.id());
        }
    }

    private static void everyDeploymentHasADeadlineOrAwaitsAnOperator(Deployment deployment) {
        boolean hasDeadline = deployment.taskGroups().values().stream()
                .anyMatch(group -> group.requireProgressBy() != null
                        || group.progressDeadline().isZero());
        boolean awaitsOperator = deployment.statusDescription().contains("requires manual promotion");
        require(
                deployment.status() != DeploymentPhase.RUNNING || hasDeadline || awaitsOperator,
                "every deployment has a deadline or awaits an operator",
                deployment);
    }

    /** Then the node has lost its instance to another job, and not to the rollout. */
    private static boolean wasPreemptedThere(State state, Allocation stopped) {
        return siblings(state, stopped)
                .anyMatch(
                        each -> each.nodeId().equals(stopped.nodeId()) && each.desiredStatus() == DesiredStatus.EVICT);
    }

    /** A node that the new version's constraints exclude, or may exclude, has no instance to make good. */
    private static boolean isSureToBeWanted(State state, JobOutline job, Allocation stopped) {
        String rack = state.node(stopped.nodeId()).orElseThrow().meta().get("rack");
        return job.group(stopped.taskGroup()).orElseThrow().constraints().stream()
                .noneMatch(each -> each.operand().equals("distinct_property")
                        || (each.lTarget().equals("${meta.rack}")
                                && each.operand().equals("=")
                                && !each.rTarget().equals(rack)));
    }

    private static boolean isUsable(State state, NodeId id) {
        Node node = state.node(id).orElseThrow();
        return node.status() == NodeStatus.READY
                && node.schedulingEligibility() == Eligibility.ELIGIBLE
                && node.schedulingIndex() == node.createIndex();
    }

    private static String slot(Allocation allocation) {
        boolean perNode = allocation.jobType() == JobType.SYSTEM || allocation.jobType() == JobType.SYSBATCH;
        return allocation.name() + (perNode ? " on " + allocation.nodeId() : "");
    }

    private static Stream<Allocation> on(State state, Node node) {
        return state.table(Kind.ALLOCATION).in(new Scope.OfNode(node.id()));
    }

    static Stream<Allocation> siblings(State state, Allocation of) {
        return state.table(Kind.ALLOCATION)
                .ofJob(of.jobKey())
                .filter(each ->
                        each.taskGroup().equals(of.taskGroup()) && each.jobCreateIndex() == of.jobCreateIndex());
    }

    private static Optional<Deployment> deployment(State state, Allocation of, long version) {
        return state.table(Kind.DEPLOYMENT)
                .ofJob(of.jobKey())
                .filter(each -> each.jobCreateIndex() == of.jobCreateIndex() && each.jobVersion() == version)
                .findFirst();
    }

    static void require(boolean holds, String invariant, Object subject) {
        if (!holds) {
            throw new AssertionError("Broken invariant, \"" + invariant + "\": " + subject);
        }
    }
}
