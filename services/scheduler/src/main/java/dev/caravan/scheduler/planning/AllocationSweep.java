package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DisconnectWait;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The sweep ends the allocations that have no future whatever the groups want: orphans, canaries left behind, the lost
 * and the drained.
 */
final class AllocationSweep {
    private static final Duration OUTAGE_POLL = Duration.ofSeconds(1);

    private final JobState state;
    private final PlannerInputs inputs;
    private final PlanDraft draft;
    private final Set<String> groups;
    private final @Nullable DeploymentId activeDeployment;

    AllocationSweep(JobState state, PlannerInputs inputs, PlanDraft draft) {
        this.state = state;
        this.inputs = inputs;
        this.draft = draft;
        JobOutline job = state.job();
        groups = job == null || job.stop()
                ? Set.of()
                : job.taskGroups().stream().map(GroupOutline::name).collect(Collectors.toSet());
        Deployment deployment = state.currentDeployment();
        activeDeployment = deployment != null && deployment.status().isActive() ? deployment.id() : null;
    }

    void run() {
        for (Allocation allocation : state.allocations()) {
            if (!allocation.clientStatus().isTerminal()) {
                sweep(allocation, inputs.fleet().host(allocation.nodeId()));
            }
        }
    }

    private void sweep(Allocation allocation, @Nullable FleetHost host) {
        if (host == null) {
            lose(allocation, null);
            return;
        }
        Node node = host.node();
        String unwanted = allocation.isLive() ? whyUnwanted(allocation) : null;
        String drained = allocation.isLive() && unwanted == null ? whyDrained(allocation, host) : null;
        if (node.status().isSilent()) {
            DisconnectWait.with(allocation, state.job())
                    .filter(_ -> unwanted == null && drained == null)
                    .ifPresentOrElse(patience -> await(allocation, node, patience), () -> lose(allocation, node));
        } else if (unwanted != null && draft.hasRoom()) {
            draft.stop(allocation, unwanted);
        } else if (drained != null && draft.hasRoom()) {
            draft.migrate(allocation, node);
            draft.stop(allocation, drained);
        }
    }

    private @Nullable String whyUnwanted(Allocation allocation) {
        JobOutline job = state.job();
        if (job == null
                || allocation.jobCreateIndex() != job.createIndex()
                || !groups.contains(allocation.taskGroup())) {
            return StopReasons.NOT_NEEDED;
        }
        // A system job's canary is all that its node has, so it stays until a later version replaces it.
        boolean extra = allocation.isCanary() && allocation.jobType() != JobType.SYSTEM;
        return extra && !Objects.equals(allocation.deploymentId(), activeDeployment) ? StopReasons.CANARY_ENDED : null;
    }

    /** Before the deadline, {@link DrainMigration} moves the services, and batch work is left to finish. */
    private @Nullable String whyDrained(Allocation allocation, FleetHost host) {
        Drain drain = host.node().drainStrategy();
        if (drain == null || drain.spares(allocation.jobType())) {
            return null;
        }
        if (allocation.jobType() == JobType.SYSTEM) {
            // A system job stays even past the deadline: the others may need it, as they need a log shipper, while they
            // shut down.
            return host.runsOnlySystemJobs() ? StopReasons.DRAINED_LAST : null;
        }
        if (drain.isOverdue(inputs.now())) {
            return StopReasons.DRAIN_DEADLINE;
        }
        Optional.ofNullable(drain.forceDeadline()).ifPresent(draft::lookAgain);
        return allocation.isCanary() ? StopReasons.MIGRATING : null;
    }

    private void await(Allocation allocation, Node silent, DisconnectWait patience) {
        Instant now = inputs.now();
        Instant end = patience.end(silent).orElse(Instant.MAX);
        // During an outage of our own, the node may be back without our knowing.
        if (!end.isAfter(now) && inputs.connectivity().isCurrent(now)) {
            lose(allocation, silent);
            return;
        }
        if (!end.equals(Instant.MAX)) {
            draft.lookAgain(end.isAfter(now) ? end : now.plus(OUTAGE_POLL));
        }
        if (allocation.clientStatus() != ClientStatus.UNKNOWN && draft.hasRoom()) {
            draft.disconnect(allocation, silent);
        }
    }

    private void lose(Allocation allocation, @Nullable Node node) {
        if (draft.hasRoom()) {
            draft.lose(allocation, node, StopReasons.LOST);
        }
    }
}
