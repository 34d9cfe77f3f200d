package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.model.job.DelayFunction;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.HealthCheckMode;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.RestartMode;
import dev.caravan.model.job.RestartPolicy;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import java.time.Duration;
import java.util.List;

/** These rules validate a group's update, migrate, restart, reschedule and disconnect blocks. */
final class GroupPolicyRules extends BlockRules {
    private static final Duration LEAST_RESTART_INTERVAL = Duration.ofSeconds(5);
    private static final Duration LEAST_RESCHEDULE_DELAY = Duration.ofSeconds(5);
    private static final Duration LEAST_RESCHEDULE_INTERVAL = Duration.ofSeconds(15);

    private final Job job;
    private final TaskGroup group;

    GroupPolicyRules(Job job, TaskGroup group, JobFindings findings) {
        super(findings);
        this.job = job;
        this.group = group;
    }

    void check() {
        restart(group.restartPolicy());
        if (group.update() != null && allowed("Update", JobType.SERVICE, JobType.SYSTEM)) {
            update(group.update());
        }
        if (group.migrate() != null && allowed("Migrate", JobType.SERVICE)) {
            migrate(group.migrate());
        }
        if (group.reschedulePolicy() != null && allowed("ReschedulePolicy", JobType.SERVICE, JobType.BATCH)) {
            reschedule(group.reschedulePolicy());
        }
        DisconnectStrategy disconnect = group.disconnect();
        if (disconnect != null) {
            require(
                    disconnect.lostAfter().isZero()
                            || disconnect.stopOnClientAfter().isZero(),
                    disconnect,
                    "StopOnClientAfter",
                    "cannot be set together with lost_after");
        }
    }

    private boolean allowed(String member, JobType... types) {
        boolean allowed = List.of(types).contains(job.type());
        if (!allowed) {
            findings.problem(group, member, "a job of type " + job.type() + " cannot have this block");
        }
        return allowed && !findings.isFaulty(job, "Type");
    }

    private void update(UpdateStrategy update) {
        require(update.stagger().isPositive(), update, "Stagger", "must be more than 0");
        require(update.healthyDeadline().isPositive(), update, "HealthyDeadline", "must be more than 0");
        require(!update.autoPromote() || update.canary() > 0, update, "AutoPromote", "needs a canary count above 0");
        shorter(update.minHealthyTime(), "healthy_deadline", update.healthyDeadline(), update, "MinHealthyTime");
        if (update.progressDeadline().isZero()) {
            return;
        }
        shorter(update.healthyDeadline(), "progress_deadline", update.progressDeadline(), update, "HealthyDeadline");
        for (Task task : group.tasks()) {
            require(
                    task.killTimeout().compareTo(update.progressDeadline()) <= 0,
                    task,
                    "KillTimeout",
                    "cannot be longer than the update block's progress_deadline");
        }
    }

    private void migrate(MigrateStrategy migrate) {
        require(
                migrate.healthCheck() != HealthCheckMode.MANUAL,
                migrate,
                "HealthCheck",
                "must be checks or task_states");
        require(
                migrate.minHealthyTime().compareTo(migrate.healthyDeadline()) <= 0,
                migrate,
                "MinHealthyTime",
                "cannot be longer than healthy_deadline");
    }

    /** As in Nomad, a task's own block is not held to these. */
    private void restart(RestartPolicy restart) {
        atLeast(LEAST_RESTART_INTERVAL, restart.interval(), restart, "Interval");
        require(
                restart.mode() != RestartMode.DELAY || restart.attempts() > 0,
                restart,
                "Mode",
                "delay needs at least 1 attempt; use fail to never restart");
        if (!fitIn(restart.attempts(), restart.delay(), restart.interval())
                && !findings.isFaulty(restart, "Interval")) {
            findings.problem(
                    restart,
                    "Attempts",
                    "%d restarts, %s apart, do not fit in an interval of %s"
                            .formatted(
                                    restart.attempts(),
                                    Durations.format(restart.delay()),
                                    Durations.format(restart.interval())));
        }
    }

    private void reschedule(ReschedulePolicy policy) {
        if (policy.attempts() == 0 && !policy.unlimited()) {
            return;
        }
        atLeast(LEAST_RESCHEDULE_DELAY, policy.delay(), policy, "Delay");
        if (policy.delayFunction() != DelayFunction.CONSTANT) {
            atLeast(policy.delay(), policy.maxDelay(), policy, "MaxDelay");
        }
        if (policy.unlimited()) {
            require(
                    policy.attempts() == 0,
                    policy,
                    "Attempts",
                    "has no meaning while unlimited is true; set unlimited = false");
            return;
        }
        atLeast(LEAST_RESCHEDULE_INTERVAL, policy.interval(), policy, "Interval");
        if (!findings.isFaulty(policy, "Delay") && !findings.isFaulty(policy, "MaxDelay") && !fits(policy)) {
            findings.problem(
                    policy,
                    "Interval",
                    "%s is too short for %d attempts with %s delays from %s"
                            .formatted(
                                    Durations.format(policy.interval()),
                                    policy.attempts(),
                                    policy.delayFunction(),
                                    Durations.format(policy.delay())));
        }
    }

    /** As in Nomad, only the last delay of a growing series must fit, and all those that the ceiling holds back. */
    private static boolean fits(ReschedulePolicy policy) {
        Duration delay = policy.delay();
        if (policy.delayFunction() == DelayFunction.CONSTANT) {
            return fitIn(policy.attempts(), delay, policy.interval());
        }
        Duration previous = Duration.ZERO;
        int attempt = 1;
        for (; attempt < policy.attempts() && delay.compareTo(policy.maxDelay()) < 0; attempt++) {
            Duration next = delay.plus(policy.delayFunction() == DelayFunction.EXPONENTIAL ? delay : previous);
            previous = delay;
            delay = next;
        }
        Duration last = delay.compareTo(policy.maxDelay()) < 0 ? delay : policy.maxDelay();
        return fitIn(policy.attempts() - attempt + 1L, last, policy.interval());
    }

    private static boolean fitIn(long count, Duration each, Duration interval) {
        return count <= 0 || each.toNanos() <= interval.toNanos() / count;
    }
}
