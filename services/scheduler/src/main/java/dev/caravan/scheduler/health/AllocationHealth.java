package dev.caravan.scheduler.health;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.job.HealthCheckMode;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.text.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** This class works out an allocation's health from its reports alone, without deadlines or outages. */
public final class AllocationHealth {
    private static final int LONGEST_QUOTE = 400;
    private static final int NAMED_FAULTS = 5;

    private final Allocation allocation;
    private final Duration minHealthyTime;
    private final List<HealthCondition> conditions;

    public AllocationHealth(
            Allocation allocation,
            GroupOutline group,
            HealthCheckMode mode,
            Duration minHealthyTime,
            FirstSeen firstSeen) {
        this.allocation = allocation;
        this.minHealthyTime = minHealthyTime;
        conditions = new ArrayList<>(TaskConditions.of(allocation, group, firstSeen));
        if (mode == HealthCheckMode.CHECKS) {
            conditions.addAll(CheckConditions.of(allocation, group, firstSeen));
        }
    }

    public static boolean isJudgedHealthy(Allocation allocation) {
        DeploymentStatus status = allocation.deploymentStatus();
        return status != null && status.isJudgedHealthy();
    }

    public static boolean isJudgedUnhealthy(Allocation allocation) {
        DeploymentStatus status = allocation.deploymentStatus();
        return status != null && status.isJudgedUnhealthy();
    }

    /** Returns why the allocation can never be healthy, if that is so. */
    public Optional<String> failure() {
        return TaskConditions.failure(allocation);
    }

    /**
     * Returns when the allocation will have been good for {@code min_healthy_time} if nothing changes. The result is
     * empty unless all is good now.
     */
    public Optional<Instant> healthyAt() {
        Instant latest = Instant.EPOCH;
        for (HealthCondition condition : conditions) {
            Instant since = condition.goodSince();
            if (since == null) {
                return Optional.empty();
            }
            latest = since.isAfter(latest) ? since : latest;
        }
        return Optional.of(latest.plus(minHealthyTime));
    }

    /** Names what keeps the allocation from being healthy now. The text is empty if nothing does. */
    public String faults(Instant now) {
        List<HealthCondition> faults = conditions.stream()
                .filter(condition -> isAtFault(condition, now))
                .toList();
        // A sidecar that has only just started is not why the main task is down, unless nothing else is wrong.
        boolean tasksDown = faults.stream()
                .anyMatch(each ->
                        each.goodSince() == null && each.stage().compareTo(HealthCondition.Stage.REGISTRATION) < 0);
        List<HealthCondition> suspects = tasksDown
                ? faults.stream().filter(each -> each.goodSince() == null).toList()
                : faults;
        HealthCondition.Stage first = suspects.stream()
                .map(HealthCondition::stage)
                .min(Comparator.naturalOrder())
                .orElse(HealthCondition.Stage.MAIN);
        List<HealthCondition> ofStage =
                suspects.stream().filter(each -> each.stage() == first).toList();
        boolean anyBad = ofStage.stream().anyMatch(each -> each.goodSince() == null);
        return ofStage.stream()
                .filter(each -> !anyBad || each.goodSince() == null)
                .limit(NAMED_FAULTS)
                .map(each -> each.explanation().get())
                .collect(Collectors.joining("; "));
    }

    private boolean isAtFault(HealthCondition condition, Instant now) {
        Instant since = condition.goodSince();
        return since == null || since.plus(minHealthyTime).isAfter(now);
    }

    static String quoted(String text) {
        String line = text.strip().replace('\n', ' ');
        return "\"" + Texts.shortened(line, LONGEST_QUOTE) + "\"";
    }
}
