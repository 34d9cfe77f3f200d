package dev.caravan.scheduler.planning;

import dev.caravan.events.Topics;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.DesiredTransition;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.placement.UnplacedDemand;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan draft is a plan being made for one job, and the job's allocations as they will be once it is committed. */
final class PlanDraft {
    private final JobState state;
    private final long budget;
    private final Map<String, Map<AllocId, Allocation>> groups = new LinkedHashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private final Map<NodeId, Long> nodeBasis = new HashMap<>();
    private final Map<AllocId, Long> allocationBasis = new HashMap<>();
    private final Map<DeploymentId, Long> deploymentBasis = new HashMap<>();
    private final List<UnplacedDemand> wants = new ArrayList<>();
    private final Set<FleetHost> claims = new LinkedHashSet<>();
    private long bytes;
    private long largestStep;
    private boolean awaitsHandover;
    private boolean cutShort;
    private boolean movesAllocations;
    private @Nullable Instant lookAgain;

    /** @param budget the bytes after which no further allocation is touched */
    PlanDraft(JobState state, long budget) {
        this.state = state;
        this.budget = budget;
        JobOutline job = state.job();
        for (Allocation allocation : state.allocations()) {
            if (job != null && allocation.jobCreateIndex() == job.createIndex()) {
                put(allocation);
            }
        }
    }

    /** The result leaves out the allocations of a purged job of the same name. */
    List<Allocation> allocations(String group) {
        return List.copyOf(groups.getOrDefault(group, Map.of()).values());
    }

    /** Returns one of the job's allocations, with what this plan has done to it. */
    Allocation latest(Allocation allocation) {
        return groups.getOrDefault(allocation.taskGroup(), Map.of()).getOrDefault(allocation.id(), allocation);
    }

    List<Allocation> live() {
        return all().filter(Allocation::isLive).toList();
    }

    List<Allocation> awaitingVerdict() {
        return all().filter(Allocation::awaitsVerdict).toList();
    }

    private Stream<Allocation> all() {
        return groups.values().stream().flatMap(group -> group.values().stream());
    }

    /**
     * Returns whether there is room for another change. Asking when there is none marks the plan as cut short, and the
     * rest follows in the next one.
     */
    boolean hasRoom() {
        cutShort |= bytes + largestStep >= budget;
        return !cutShort;
    }

    boolean isCutShort() {
        return cutShort;
    }

    /** Returns whether the plan does something that an evaluation should stand for. */
    boolean movesAllocations() {
        return movesAllocations;
    }

    void place(Allocation allocation, Node node, @Nullable Allocation previous) {
        relyOn(node);
        if (previous != null) {
            change(previous, latest -> latest.withNextAllocation(allocation.id()));
        }
        put(allocation);
        move(new Step.Place(allocation));
    }

    void stop(Allocation allocation, String description) {
        change(allocation, latest -> stopped(latest, description));
        move(new Step.Stop(allocation.id(), description, false));
    }

    /** @param node null if it has been deleted */
    void lose(Allocation allocation, @Nullable Node node, String description) {
        nodeBasis.put(allocation.nodeId(), node == null ? 0 : node.schedulingIndex());
        change(allocation, latest -> stopped(latest, description).withClientStatus(ClientStatus.LOST));
        move(new Step.Stop(allocation.id(), description, true));
    }

    /** The allocation keeps running, so that a replacement may start beside it. */
    void migrate(Allocation allocation, Node draining) {
        relyOn(draining);
        change(allocation, latest -> latest.withDesiredTransition(DesiredTransition.MIGRATE));
        move(new Step.Migrate(allocation.id()));
    }

    void arrive(Allocation allocation) {
        change(allocation, latest -> latest.withArriving(false));
        add(new Step.Arrive(allocation.id()));
    }

    void disconnect(Allocation allocation, Node silent) {
        relyOn(silent);
        change(allocation, latest -> latest.withClientStatus(ClientStatus.UNKNOWN));
        move(new Step.Disconnect(allocation.id()));
    }

    void reinstate(Allocation allocation, Node node, @Nullable Allocation successor) {
        relyOn(node);
        change(
                allocation,
                latest -> latest.withNextAllocation(null)
                        .withDesiredTransition(DesiredTransition.NONE)
                        .withClientStatus(
                                latest.clientStatus() == ClientStatus.UNKNOWN
                                        ? latest.lastReportedStatus()
                                        : latest.clientStatus()));
        if (successor != null) {
            change(successor, latest -> latest.withNextAllocation(allocation.id()));
        }
        move(new Step.Reinstate(allocation.id(), successor == null ? null : successor.id()));
    }

    /** Evicts the victims, of which there are none if enough are leaving already, and claims their node. */
    void preempt(FleetHost host, List<Allocation> victims) {
        claims.add(host);
        for (Allocation victim : victims) {
            relyOn(host.node());
            relyOn(victim);
            move(new Step.Evict(victim.id(), state.key()));
        }
    }

    void updateInPlace(Allocation allocation, JobOutline job, EvalId evaluation, @Nullable DeploymentId deployment) {
        change(allocation, latest -> {
            Allocation moved = latest.withJobVersion(job.version());
            return deployment == null
                    ? moved
                    : moved.withDeploymentId(deployment).withDeploymentStatus(DeploymentStatus.unjudged(false));
        });
        move(new Step.UpdateInPlace(allocation.id(), evaluation, deployment));
    }

    void followUp(Allocation allocation, Evaluation delayed) {
        change(allocation, latest -> latest.withFollowupEvalId(delayed.id()));
        add(new Step.PutEvaluation(delayed));
        move(new Step.FollowUp(allocation.id(), delayed.id()));
    }

    void judge(Allocation allocation, boolean healthy, String reason, Instant now) {
        change(
                allocation,
                latest ->
                        latest.withDeploymentStatus(new DeploymentStatus(healthy, now, latest.isCanary(), reason, 0)));
        add(new Step.Judge(allocation.id(), healthy, reason, now, allocation.restarts()));
    }

    /** An allocation that this plan places has no version yet, and needs none. */
    void relyOn(Allocation allocation) {
        if (allocation.createIndex() > 0) {
            allocationBasis.put(allocation.id(), allocation.allocModifyIndex());
        }
    }

    void relyOn(Deployment deployment) {
        deploymentBasis.put(deployment.id(), deployment.modifyIndex());
    }

    void relyOn(Node node) {
        nodeBasis.put(node.id(), node.schedulingIndex());
    }

    void add(Step step) {
        steps.add(step);
        int size = StepSize.of(step);
        bytes += size;
        largestStep = Math.max(largestStep, size);
    }

    /** A message that Kafka refuses would hold up every plan behind it. */
    boolean fitsInARecord() {
        return bytes < Topics.MAX_RECORD_BYTES
                || Json.bytes(decision().basis()).length + Json.bytes(steps).length < Topics.MAX_RECORD_BYTES - 1024;
    }

    void want(UnplacedDemand want) {
        wants.add(want);
    }

    void awaitHandover() {
        awaitsHandover = true;
    }

    void lookAgain(Instant at) {
        lookAgain = lookAgain == null || at.isBefore(lookAgain) ? at : lookAgain;
    }

    JobDecision decision() {
        JobOutline job = state.job();
        var basis = new PlanBasis(
                state.key(), job == null ? 0 : job.jobModifyIndex(), nodeBasis, allocationBasis, deploymentBasis);
        return new JobDecision(basis, steps, lookAgain, wants, awaitsHandover, claims);
    }

    private void move(Step step) {
        movesAllocations = true;
        add(step);
    }

    private void change(Allocation allocation, UnaryOperator<Allocation> change) {
        relyOn(allocation);
        Map<AllocId, Allocation> group = groups.get(allocation.taskGroup());
        if (group != null) {
            group.computeIfPresent(allocation.id(), (_, latest) -> change.apply(latest));
        }
    }

    private void put(Allocation allocation) {
        groups.computeIfAbsent(allocation.taskGroup(), _ -> new LinkedHashMap<>())
                .put(allocation.id(), allocation);
    }

    /** As in the commit, an allocation that was stopped before keeps its description. */
    private static Allocation stopped(Allocation allocation, String description) {
        return allocation.desiredStatus() != DesiredStatus.RUN
                ? allocation
                : allocation.withDesiredStatus(DesiredStatus.STOP).withDesiredDescription(description);
    }
}
