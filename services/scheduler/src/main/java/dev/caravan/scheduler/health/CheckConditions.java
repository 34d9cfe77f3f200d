package dev.caravan.scheduler.health;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.model.outline.DeclaredCheck;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.TaskOutline;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** This class derives health conditions from registrations and checks. It matches results by key, never by name. */
final class CheckConditions {
    private CheckConditions() {}

    static List<HealthCondition> of(Allocation allocation, GroupOutline group, FirstSeen firstSeen) {
        List<String> longLived = group.tasks().stream()
                .filter(TaskConditions::isLongLived)
                .map(TaskOutline::name)
                .toList();
        var conditions = new ArrayList<HealthCondition>();
        for (Registrations.Refusal refusal : allocation.registrations().refusals()) {
            conditions.add(new HealthCondition(
                    HealthCondition.Stage.REGISTRATION,
                    null,
                    () -> "service \"" + refusal.service() + "\" is not registered: "
                            + AllocationHealth.quoted(refusal.reason())));
        }
        if (group.usesConsul() && conditions.isEmpty() && !allocation.isRegistrationConfirmed()) {
            conditions.add(new HealthCondition(
                    HealthCondition.Stage.REGISTRATION, null, () -> "consul-sync has not confirmed its services"));
        }
        for (DeclaredCheck check : group.checks()) {
            String task = check.task();
            // A task that runs once takes its services with it when it ends.
            if (check.onUpdate() != OnUpdate.IGNORE && (task == null || longLived.contains(task))) {
                conditions.add(condition(check, task == null ? longLived : List.of(task), firstSeen));
            }
        }
        return conditions;
    }

    private static HealthCondition condition(DeclaredCheck check, List<String> tasks, FirstSeen firstSeen) {
        FirstSeen.Result sighted = firstSeen.results().get(check.key());
        if (sighted == null) {
            return new HealthCondition(
                    HealthCondition.Stage.CHECKS, null, () -> named(check.name(), check) + " has given no result");
        }
        CheckResult result = sighted.result();
        boolean lenient = check.onUpdate() == OnUpdate.IGNORE_WARNINGS;
        if (result.status() == CheckStatus.CRITICAL || (result.status() == CheckStatus.WARNING && !lenient)) {
            return new HealthCondition(
                    HealthCondition.Stage.CHECKS,
                    null,
                    () -> explain(check, result, "is " + result.status().name().toLowerCase(Locale.ROOT)));
        }
        Instant goodSince = Collections.max(List.of(
                lenient ? sighted.notCriticalSince() : sighted.seen(), probed(check, sighted, tasks, firstSeen)));
        return new HealthCondition(
                HealthCondition.Stage.CHECKS,
                goodSince,
                () -> explain(check, result, "has not stayed passing for min_healthy_time"));
    }

    /**
     * Returns when a good result is known to come from probing the current runs. One from before a run began may be the
     * last run's, and an {@code initial_status} is no result at all; after an interval and a timeout either has been
     * probed.
     */
    private static Instant probed(
            DeclaredCheck check, FirstSeen.Result sighted, List<String> tasks, FirstSeen firstSeen) {
        var doubts = new ArrayList<Instant>();
        if (check.startsGood() && sighted.result().output().isBlank()) {
            doubts.add(sighted.seen());
        }
        for (String task : tasks) {
            FirstSeen.Run run = firstSeen.runs().get(task);
            if (run != null && sighted.seen().isBefore(run.seen())) {
                doubts.add(run.seen());
            } else if (run != null && sighted.result().since().isBefore(run.startedAt())) {
                doubts.add(Collections.min(List.of(run.startedAt(), run.seen())));
            }
        }
        return doubts.isEmpty()
                ? Instant.EPOCH
                : Collections.max(doubts).plus(check.interval()).plus(check.timeout());
    }

    private static String explain(DeclaredCheck check, CheckResult result, String fault) {
        String seen = result.output().isBlank() ? "" : ", last seen: " + AllocationHealth.quoted(result.output());
        return named(result.name(), check) + " " + fault + seen;
    }

    private static String named(String name, DeclaredCheck check) {
        return (name.isEmpty() ? "a check" : "check \"" + name + "\"") + " of service \"" + check.service() + "\"";
    }
}
