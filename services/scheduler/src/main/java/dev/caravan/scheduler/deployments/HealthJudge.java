package dev.caravan.scheduler.deployments;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.HealthCheckMode;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.health.AllocationHealth;
import dev.caravan.scheduler.liveness.Connectivity;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The health judge gives the allocations of a deployment or a drain their verdicts. A verdict is final. */
public final class HealthJudge {
    private HealthJudge() {}

    public static HealthRuling rule(JobState state, Allocation allocation, Connectivity connectivity, Instant now) {
        JobOutline job = state.job();
        Deployment deployment = state.currentDeployment();
        if (job == null
                || deployment == null
                || !deployment.status().isActive()
                || !deployment.id().equals(allocation.deploymentId())
                || !allocation.awaitsVerdict()
                || allocation.clientStatus() == ClientStatus.UNKNOWN) {
            return new HealthRuling.Wait();
        }
        GroupOutline group = job.group(allocation.taskGroup()).orElseThrow();
        UpdateStrategy update = Objects.requireNonNull(group.update());
        var health = new AllocationHealth(
                allocation, group, update.healthCheck(), update.minHealthyTime(), state.firstSeen(allocation.id()));
        Optional<String> failure = health.failure();
        if (failure.isPresent()) {
            return new HealthRuling.Failed(failure.get());
        }
        if (update.healthCheck() == HealthCheckMode.MANUAL) {
            return new HealthRuling.Wait();
        }
        // An allocation that was updated in place is older than its deployment.
        Instant joined = Nanos.toInstant(Math.max(allocation.createTime(), deployment.createTime()));
        List<NodeId> consul = dependsOnConsul(group) ? List.of(allocation.nodeId()) : List.of();
        return rule(
                allocation, health, new PausableDeadline(joined, update.healthyDeadline(), consul), connectivity, now);
    }

    /** Returns the verdict of the {@code migrate} block on a live allocation that replaces a drained one. */
    public static HealthRuling ruleOnArrival(
            JobState state, Allocation allocation, Connectivity connectivity, Instant now) {
        GroupOutline group = state.version(allocation.jobVersion())
                .flatMap(version -> version.group(allocation.taskGroup()))
                .orElse(null);
        if (group == null || allocation.clientStatus() == ClientStatus.UNKNOWN) {
            return new HealthRuling.Wait();
        }
        MigrateStrategy migrate = group.migrateOrDefault();
        var health = new AllocationHealth(
                allocation, group, migrate.healthCheck(), migrate.minHealthyTime(), state.firstSeen(allocation.id()));
        boolean checked = group.usesConsul() && migrate.healthCheck() == HealthCheckMode.CHECKS;
        var deadline = new PausableDeadline(
                Nanos.toInstant(allocation.createTime()),
                migrate.healthyDeadline(),
                checked ? List.of(allocation.nodeId()) : List.of());
        return rule(allocation, health, deadline, connectivity, now);
    }

    private static HealthRuling rule(
            Allocation allocation,
            AllocationHealth health,
            PausableDeadline deadline,
            Connectivity connectivity,
            Instant now) {
        Instant healthyAt = health.healthyAt().orElse(Instant.MAX);
        boolean looksHealthy = !healthyAt.isAfter(now);
        if (looksHealthy
                && deadline.isInformed(connectivity, now)
                && connectivity.hears(allocation.nodeId(), now)
                && connectivity.heardUpTo(allocation.nodeId(), healthyAt)) {
            return new HealthRuling.Healthy();
        }
        Instant next = deadline.nextLook(connectivity, now).orElse(null);
        if (next == null) {
            String fault = looksHealthy ? "its node " + allocation.nodeName() + " has gone silent" : health.faults(now);
            return new HealthRuling.Failed("not healthy within the healthy_deadline of "
                    + PausableDeadline.format(deadline.length()) + ": " + fault);
        }
        // The lack of bad news counts only once the node and its Consul are heard, so the verdict waits for them.
        Instant due = looksHealthy ? now.plus(PausableDeadline.OUTAGE_POLL.dividedBy(4)) : healthyAt;
        return new HealthRuling.LookAgain(due.isBefore(next) ? due : next);
    }

    /** Says what an allocation without a verdict still lacks. */
    static String lacking(JobState state, GroupOutline group, Allocation allocation, Instant now) {
        UpdateStrategy update = Objects.requireNonNull(group.update());
        if (update.healthCheck() == HealthCheckMode.MANUAL) {
            return "health_check is \"manual\", and nobody has set its health";
        }
        String faults = new AllocationHealth(
                        allocation,
                        group,
                        update.healthCheck(),
                        update.minHealthyTime(),
                        state.firstSeen(allocation.id()))
                .faults(now);
        return faults.isEmpty() ? "its node " + allocation.nodeName() + " has gone silent" : faults;
    }

    static boolean dependsOnConsul(GroupOutline group) {
        UpdateStrategy update = group.update();
        return group.usesConsul() && update != null && update.healthCheck() == HealthCheckMode.CHECKS;
    }
}
