package dev.caravan.scheduler.deployments;

import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentBuilder;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.deployment.GroupRolloutBuilder;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.liveness.Connectivity;
import dev.caravan.scheduler.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** This class counts an active deployment against its allocations as they now stand. */
public final class DeploymentProgress {
    private static final String RUNNING = "Deployment is running";

    /** No commit announces that Consul has gone or come back, so a rollout that waits for it looks this often. */
    private static final Duration CONSUL_WATCH = Duration.ofSeconds(5);

    private final Deployment deployment;
    private final Connectivity connectivity;
    private final Instant now;
    private final List<GroupProgress> groups = new ArrayList<>();

    public DeploymentProgress(
            JobOutline job,
            Deployment deployment,
            Function<String, List<Allocation>> allocationsOf,
            Connectivity connectivity,
            Instant now) {
        this.deployment = deployment;
        this.connectivity = connectivity;
        this.now = now;
        for (GroupOutline group : job.taskGroups()) {
            GroupRollout rollout = deployment.taskGroups().get(group.name());
            if (rollout != null) {
                groups.add(GroupProgress.of(deployment, group, rollout, allocationsOf.apply(group.name()), now));
            }
        }
    }

    /** Returns the strategy under which a group's versions are rolled out by deployments, if they are. */
    public static Optional<UpdateStrategy> strategy(JobOutline job, GroupOutline group) {
        boolean longLived = job.type() == JobType.SERVICE || job.type() == JobType.SYSTEM;
        return Optional.ofNullable(group.update()).filter(update -> longLived && update.maxParallel() > 0);
    }

    public static GroupRollout begin(UpdateStrategy update, int total, int canaries) {
        return GroupRolloutBuilder.builder()
                .autoRevert(update.autoRevert())
                .autoPromote(update.autoPromote())
                .progressDeadline(update.progressDeadline())
                .desiredCanaries(canaries)
                .desiredTotal(total)
                .placedCanaries(List.of())
                .build();
    }

    public static Deployment begin(DeploymentId id, JobOutline job, Map<String, GroupRollout> groups) {
        return DeploymentBuilder.builder()
                .id(id)
                .namespace(job.namespace())
                .jobId(job.id())
                .jobVersion(job.version())
                .jobModifyIndex(job.jobModifyIndex())
                .jobCreateIndex(job.createIndex())
                .status(DeploymentPhase.RUNNING)
                .statusDescription(RUNNING)
                .taskGroups(groups)
                .build();
    }

    /** Returns the step that fails the deployment, if a group has run out of time or of chances. */
    public Optional<Step.Fail> failure(JobState state) {
        for (GroupProgress group : moving()) {
            Optional<PausableDeadline> deadline = deadline(group);
            boolean over = deadline.isPresent()
                    ? deadline.get().nextLook(connectivity, now).isEmpty()
                    : group.rollout().unhealthyAllocs() > 0;
            if (over) {
                String cause = deadline.isPresent()
                        ? "Failed due to progress deadline"
                        : "Failed due to unhealthy allocations";
                return Optional.of(new Step.Fail(
                        deployment.id(),
                        cause + ": " + group.obstacle(state, now),
                        group.rollout().autoRevert()));
            }
        }
        return Optional.empty();
    }

    /** Returns when the deployment must next be looked at, if no report comes before. */
    public Optional<Instant> nextLook() {
        Stream<Instant> deadlines = moving().stream()
                .flatMap(group -> deadline(group).stream())
                .map(deadline -> deadline.nextLook(connectivity, now).orElse(now));
        Stream<Instant> consul = waitingOnConsul().limit(1).map(_ -> now.plus(CONSUL_WATCH));
        return Stream.concat(deadlines, consul).min(Comparator.naturalOrder());
    }

    /** Groups are promoted together, so one with a manual promotion holds back the others. */
    public boolean isDueForPromotion() {
        List<GroupProgress> waiting = awaitingPromotion();
        return isRunning()
                && !waiting.isEmpty()
                && waiting.stream().allMatch(group -> group.rollout().autoPromote() && group.isAtRest());
    }

    /** Returns the deployment with its new counts. It may not finish while the plan has left work undone. */
    public Deployment counted(boolean mayFinish) {
        boolean finished = mayFinish && isRunning() && awaitingPromotion().isEmpty() && moving().isEmpty();
        var rollouts = new LinkedHashMap<String, GroupRollout>();
        for (GroupProgress group : groups) {
            // A group at rest has no deadline, and so gets a whole new one should it have to move again.
            boolean resting = !finished && group.isAtRest();
            rollouts.put(group.group().name(), resting ? group.rollout().withRequireProgressBy(null) : group.rollout());
        }
        var counted = DeploymentBuilder.builder(deployment).taskGroups(rollouts);
        if (finished) {
            counted.status(DeploymentPhase.SUCCESSFUL).statusDescription("Deployment completed successfully");
        } else if (isRunning()) {
            counted.statusDescription(description());
        }
        return counted.build();
    }

    private String description() {
        List<GroupProgress> waiting = awaitingPromotion();
        boolean automatic = waiting.stream().allMatch(group -> group.rollout().autoPromote());
        String promotion =
                waiting.isEmpty() ? "" : automatic ? " pending automatic promotion" : " but requires manual promotion";
        String outage = waitingOnConsul()
                .filter(allocation -> connectivity.isConsulAway(allocation.nodeId(), now))
                .map(Allocation::nodeName)
                .min(Comparator.naturalOrder())
                .map(node ->
                        "; its deadlines are paused because no consul-sync reaches the Consul agent of node " + node)
                .orElse("");
        return RUNNING + promotion + outage;
    }

    private boolean isRunning() {
        return deployment.status() == DeploymentPhase.RUNNING;
    }

    private List<GroupProgress> moving() {
        return groups.stream().filter(group -> isRunning() && !group.isAtRest()).toList();
    }

    private List<GroupProgress> awaitingPromotion() {
        return groups.stream()
                .filter(group -> group.rollout().isAwaitingPromotion())
                .toList();
    }

    private Stream<Allocation> waitingOnConsul() {
        return moving().stream().flatMap(group -> group.waitingOnConsul().stream());
    }

    private static Optional<PausableDeadline> deadline(GroupProgress group) {
        Duration length = group.rollout().progressDeadline();
        return Optional.ofNullable(group.rollout().requireProgressBy())
                .map(by -> new PausableDeadline(
                        by.minus(length),
                        length,
                        group.waitingOnConsul().stream()
                                .map(Allocation::nodeId)
                                .distinct()
                                .toList()));
    }
}
