package dev.caravan.agent.report;

import dev.caravan.events.Topics;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The status trimmer keeps a status so small that its allocation fits in a Kafka record. It gives up old events first,
 * then the texts of checks, then their results, and last the ports of containers.
 */
public final class StatusTrimmer {
    private static final int MOST_BYTES = 192 << 10;

    /** This is left for a Kafka record's frame, and for what consul-sync and the scheduler add to the allocation. */
    private static final int LEFT_FOR_OTHERS = 128 << 10;

    private static final int LONGEST_CHECK_TEXT = 1000;
    private static final int SHORTEST_CHECK_TEXT = 60;

    /** Below this share, a task would keep too little of its reason to be of use. */
    private static final int USEFUL_EVENT_BYTES = 512;

    /** So small a status is not worth measuring its allocation for. */
    private static final int ALWAYS_FITS = 16 << 10;

    private StatusTrimmer() {}

    public static AllocationStatus fitted(AllocationStatus whole, Allocation allocation) {
        AllocationStatus status = withCheckTexts(whole, LONGEST_CHECK_TEXT);
        if (size(status) <= ALWAYS_FITS) {
            return status;
        }
        int placed = size(allocation.withTaskStates(Map.of()).withAgentChecks(Map.of()));
        int room = Math.clamp(Topics.MAX_RECORD_BYTES - LEFT_FOR_OTHERS - placed, ALWAYS_FITS, MOST_BYTES);
        int share = room / Math.max(1, status.taskStates().size());
        for (; size(status) > room && share > USEFUL_EVENT_BYTES; share /= 2) {
            status = withEvents(status, Math.max(USEFUL_EVENT_BYTES, share / 2));
        }
        if (size(status) > room) {
            status = withCheckTexts(withEvents(status, USEFUL_EVENT_BYTES), SHORTEST_CHECK_TEXT);
        }
        if (size(status) > room) {
            status = withEvents(status, 0);
        }
        // What is left decides what serves, so it is given up only where no record could carry it.
        int limit = Math.max(room, MOST_BYTES);
        while (size(status) > limit && !status.agentChecks().isEmpty()) {
            status = withFewerChecks(status);
        }
        return size(status) > Topics.MAX_RECORD_BYTES - ALWAYS_FITS
                ? withTasks(status, task -> task.withDriverNetwork(null))
                : status;
    }

    private static AllocationStatus withEvents(AllocationStatus status, int bytes) {
        return withTasks(status, task -> task.withEvents(EventTrimmer.within(task.events(), bytes)));
    }

    private static AllocationStatus withTasks(AllocationStatus status, UnaryOperator<TaskState> change) {
        var tasks = new TreeMap<>(status.taskStates());
        tasks.replaceAll((_, task) -> change.apply(task));
        return with(status, tasks, status.agentChecks());
    }

    private static AllocationStatus withCheckTexts(AllocationStatus status, int most) {
        var checks = new HashMap<>(status.agentChecks());
        checks.replaceAll((_, it) -> new CheckResult(
                EventTrimmer.storable(it.name(), most),
                it.status(),
                it.since(),
                EventTrimmer.storable(it.output(), most)));
        return with(status, status.taskStates(), checks);
    }

    /** A check without a result counts as not passing, so nothing looks healthier for this. */
    private static AllocationStatus withFewerChecks(AllocationStatus status) {
        var checks = new HashMap<CheckKey, CheckResult>();
        status.agentChecks().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .limit(status.agentChecks().size() * 3L / 4)
                .forEach(it -> checks.put(it.getKey(), it.getValue()));
        return with(status, status.taskStates(), checks);
    }

    private static AllocationStatus with(
            AllocationStatus status, Map<String, TaskState> tasks, Map<CheckKey, CheckResult> checks) {
        return new AllocationStatus(
                status.id(),
                status.revision(),
                status.clientStatus(),
                status.clientDescription(),
                tasks,
                status.networkStatus(),
                status.groupServing(),
                checks);
    }

    private static int size(Object value) {
        return Json.bytes(value).length;
    }
}
