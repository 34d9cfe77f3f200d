package dev.caravan.scheduler.health;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.json.Nanos;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * This record says when each of an allocation's task runs and check results was first committed. The agents' and
 * consul-sync's own timestamps only tell one run or result from the next, so a node's wrong clock cannot shorten {@code
 * min_healthy_time}.
 *
 * <p>A new scheduler starts from the allocation's last change, which can only be later than the truth.
 */
public record FirstSeen(Map<String, Run> runs, Map<CheckKey, Result> results) {
    public static final FirstSeen NONE = new FirstSeen(Map.of(), Map.of());

    record Run(Instant startedAt, int restarts, Instant seen) {}

    /** @param notCriticalSince differs from {@code seen} once the check has gone between passing and warning */
    record Result(CheckResult result, Instant seen, Instant notCriticalSince) {}

    public FirstSeen after(Allocation allocation) {
        Instant now = Nanos.toInstant(allocation.modifyTime());
        var nextRuns = new HashMap<String, Run>();
        allocation.taskStates().forEach((task, state) -> {
            Instant startedAt = state.startedAt();
            if (startedAt != null) {
                Run known = runs.get(task);
                boolean same =
                        known != null && known.startedAt().equals(startedAt) && known.restarts() == state.restarts();
                nextRuns.put(task, new Run(startedAt, state.restarts(), known != null && same ? known.seen() : now));
            }
        });
        var nextResults = new HashMap<CheckKey, Result>();
        allocation
                .registrations()
                .checks()
                .forEach((key, result) -> nextResults.put(key, next(results.get(key), result, now)));
        allocation.agentChecks().forEach((key, result) -> nextResults.put(key, next(results.get(key), result, now)));
        return nextRuns.isEmpty() && nextResults.isEmpty() ? NONE : new FirstSeen(nextRuns, nextResults);
    }

    private static Result next(@Nullable Result known, CheckResult result, Instant now) {
        if (known == null) {
            return new Result(result, now, now);
        }
        CheckResult before = known.result();
        if (before.status() != result.status()) {
            return new Result(result, now, before.status() == CheckStatus.CRITICAL ? now : known.notCriticalSince());
        }
        // The same status with another start: reports were merged, and it was something else in between.
        return before.since().equals(result.since())
                ? new Result(result, known.seen(), known.notCriticalSince())
                : new Result(result, now, now);
    }
}
