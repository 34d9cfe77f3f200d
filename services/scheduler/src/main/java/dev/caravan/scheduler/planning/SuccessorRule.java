package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.RescheduleTracker;
import dev.caravan.model.job.DelayFunction;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.util.Optional;

/** This rule decides what follows an allocation that is no longer live: a replacement now, one later, or nothing. */
final class SuccessorRule {
    /** A system job can have no {@code reschedule} block, and no node should be left without it for good. */
    private static final ReschedulePolicy SYSTEM_POLICY = new ReschedulePolicy(
            0, Duration.ZERO, Duration.ofSeconds(30), DelayFunction.EXPONENTIAL, Duration.ofHours(1), true);

    private final PlanContext planning;
    private final GroupOutline group;
    private final GroupReport report;
    private final DeploymentGate gate;

    SuccessorRule(PlanContext planning, GroupOutline group, GroupReport report, DeploymentGate gate) {
        this.planning = planning;
        this.group = group;
        this.report = report;
        this.gate = gate;
    }

    /** Returns empty if the slot stays as it is. A vacancy without a predecessor is a new instance. */
    Optional<Vacancy> of(Slots.Slot slot) {
        Vacancy fresh = slot.vacancy();
        Allocation ended = slot.occupant();
        if (ended == null || !isOwedSuccessor(ended)) {
            return Optional.of(fresh);
        }
        JobOutline job = planning.job();
        // An allocation that was stopped to make way is followed by the new version, unless only canaries may run that.
        boolean madeWay =
                ended.desiredDescription().equals(StopReasons.UPDATING) && (fresh.canary() || !gate.isCanaryOnly());
        boolean keeps = gate.keepsVersions() && !madeWay;
        JobOutline version =
                keeps ? planning.state().version(ended.jobVersion()).orElse(null) : job;
        if (version == null) {
            return Optional.of(fresh);
        }
        boolean interrupted = ended.desiredStatus() != DesiredStatus.RUN || ended.clientStatus() == ClientStatus.LOST;
        if (interrupted || ended.jobVersion() != version.version()) {
            return Optional.of(fresh.following(ended, version, null));
        }
        boolean runsOnce = job.type() == JobType.BATCH || job.type() == JobType.SYSBATCH;
        if (runsOnce && ended.clientStatus() == ClientStatus.COMPLETE) {
            return Optional.empty();
        }
        return reschedule(fresh, ended, version);
    }

    /** No successor is owed if the slot was given up, as by scaling down, and is only now wanted again. */
    private boolean isOwedSuccessor(Allocation ended) {
        JobOutline job = planning.job();
        if (ended.desiredStatus() == DesiredStatus.RUN
                || ended.jobVersion() == job.version()
                || !gate.keepsVersions()) {
            return true;
        }
        return !ended.desiredDescription().startsWith(StopReasons.GIVEN_UP);
    }

    private Optional<Vacancy> reschedule(Vacancy fresh, Allocation failed, JobOutline version) {
        ReschedulePolicy policy = version.type() == JobType.SYSTEM
                ? SYSTEM_POLICY
                : version.group(group.name()).orElseThrow().reschedulePolicy();
        switch (Rescheduling.of(failed, policy)) {
            case Rescheduling.Never(String why) -> report.note(failed.name() + " is not replaced: " + why);
            case Rescheduling.After after -> {
                if (planning.evaluations().isDue(failed, after.at())) {
                    RescheduleTracker tracker = Rescheduling.tracker(failed, policy, after.delay(), planning.now());
                    return Optional.of(fresh.following(failed, version, tracker));
                }
            }
        }
        return Optional.empty();
    }
}
