package dev.caravan.events.status;

import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An allocation status is the whole of what an agent knows of an allocation, so that any report can stand for those
 * before it.
 *
 * @param revision counts only if it is above the allocation's {@code statusRevision}
 */
public record AllocationStatus(
        AllocId id,
        long revision,
        ClientStatus clientStatus,
        String clientDescription,
        Map<String, TaskState> taskStates,
        @Nullable NetworkStatus networkStatus,
        boolean groupServing,
        Map<CheckKey, CheckResult> agentChecks) {}
