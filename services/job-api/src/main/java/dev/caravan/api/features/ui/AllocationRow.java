package dev.caravan.api.features.ui;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allocation row shows an allocation in a table of the UI.
 *
 * @param healthy its deployment's verdict; null without one
 * @param latest the last thing that happened to it, in words
 */
public record AllocationRow(
        AllocId id,
        String name,
        String namespace,
        String jobId,
        long jobVersion,
        NodeId nodeId,
        String nodeName,
        ClientStatus clientStatus,
        DesiredStatus desiredStatus,
        boolean canary,
        @Nullable Boolean healthy,
        int restarts,
        String latest,
        long createTime) {

    private static final Listing.Criteria<Allocation> CRITERIA = new Listing.Criteria<>(
            it -> Stream.of(it.id().value(), it.name(), it.namespace(), it.nodeName()),
            it -> Listing.word(it.clientStatus()),
            Comparator.comparing((Allocation it) -> it.clientStatus().isTerminal())
                    .thenComparing(
                            Comparator.comparingLong(Allocation::createIndex).reversed())
                    .thenComparing(Allocation::taskGroup)
                    .thenComparingInt(Allocation::index)
                    .thenComparing(it -> it.id().value()));

    /** Those that have not ended come first, and the newest of each. */
    public static Listing<AllocationRow> list(State state, Selection selection, Listing.Request request) {
        return CRITERIA.list(selection.allocations(state), request).map(AllocationRow::of);
    }

    private static AllocationRow of(Allocation it) {
        DeploymentStatus standing = it.deploymentStatus();
        return new AllocationRow(
                it.id(),
                it.name(),
                it.namespace(),
                it.jobId(),
                it.jobVersion(),
                it.nodeId(),
                it.nodeName(),
                it.clientStatus(),
                it.desiredStatus(),
                it.isCanary(),
                standing == null ? null : standing.healthy(),
                it.taskStates().values().stream().mapToInt(TaskState::restarts).sum(),
                latest(it),
                it.createTime());
    }

    static String latest(Allocation it) {
        DeploymentStatus standing = it.deploymentStatus();
        if (standing != null
                && standing.isJudgedUnhealthy()
                && !standing.reason().isEmpty()) {
            return standing.reason();
        }
        if (it.desiredStatus() != DesiredStatus.RUN && !it.desiredDescription().isEmpty()) {
            return it.desiredDescription();
        }
        return it.taskStates().values().stream()
                .flatMap(task -> task.events().stream())
                .max(Comparator.comparingLong(TaskEvent::time))
                .map(event -> event.displayMessage().isEmpty() ? event.type() : event.displayMessage())
                .orElse(it.clientDescription());
    }
}
