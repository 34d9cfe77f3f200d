package dev.caravan.ledger.jobs;

import dev.caravan.ledger.names.ClaimRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import dev.caravan.model.outline.LaunchMark;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** These rules make the children of periodic and parameterized jobs. */
public final class ChildRules {
    private ChildRules() {}

    public static Stream<JobOutline> children(State state, JobKey parent) {
        return state.table(Kind.JOB)
                .startingWith(parent + "/")
                .filter(job -> job.parentId().equals(parent.id()));
    }

    /** With a token that a child still has, the result is that child and no evaluation. */
    public static JobRules.Result dispatch(Draft draft, JobOutline parent, JobOutline child) {
        requireCurrent(draft, parent);
        String token = child.dispatchIdempotencyToken();
        return (token.isEmpty() ? Stream.<JobOutline>empty() : children(draft.state(), parent.key()))
                .filter(earlier -> earlier.dispatchIdempotencyToken().equals(token))
                .findFirst()
                .map(earlier -> new JobRules.Result(earlier, null))
                .orElseGet(() -> register(draft, parent, child, Trigger.JOB_REGISTER));
    }

    /**
     * The child and the mark move in one commit, so a launch is made once, whoever tries and however often.
     *
     * @return empty if this launch was dealt with already, or is skipped because an earlier one still runs
     */
    public static Optional<JobRules.Result> launch(Draft draft, JobOutline parent, JobOutline child, Instant due) {
        requireCurrent(draft, parent);
        if (draft.state()
                .table(Kind.LAUNCH)
                .ofJob(parent.key())
                .noneMatch(mark -> mark.until().isBefore(due))) {
            return Optional.empty();
        }
        draft.put(Kind.LAUNCH, new LaunchMark(parent.key(), due), Cause.INTERNAL);
        return overlapping(draft.state(), parent).isPresent()
                        || draft.state().job(child.key()).isPresent()
                ? Optional.empty()
                : Optional.of(register(draft, parent, child, Trigger.PERIODIC_JOB));
    }

    /** Leaves the schedule as it is. */
    public static JobRules.Result force(Draft draft, JobOutline parent, JobOutline child) {
        requireCurrent(draft, parent);
        overlapping(draft.state(), parent)
                .or(() -> draft.state().job(child.key()))
                .ifPresent(earlier -> {
                    throw Refusal.invalid("not launched, because " + earlier.id()
                            + (earlier.id().equals(child.id())
                                    ? " was launched in this same second"
                                    : " still runs and prohibit_overlap is set"));
                });
        return register(draft, parent, child, Trigger.PERIODIC_JOB);
    }

    /** A schedule counts from when it was set, so that what fell due while it was stopped is not launched later. */
    static void keepSchedule(Draft draft, JobOutline job, Optional<JobOutline> before) {
        if (job.stop() || job.periodic() == null || job.parameterizedJob() != null) {
            dropSchedule(draft, job.key());
        } else if (before.filter(it -> !it.stop() && Objects.equals(it.periodic(), job.periodic()))
                .isEmpty()) {
            draft.put(Kind.LAUNCH, new LaunchMark(job.key(), draft.now()), Cause.INTERNAL);
        }
    }

    static void dropSchedule(Draft draft, JobKey job) {
        draft.state().table(Kind.LAUNCH).ofJob(job).forEach(mark -> draft.remove(Kind.LAUNCH, mark, Cause.INTERNAL));
    }

    private static JobRules.Result register(Draft draft, JobOutline parent, JobOutline child, Trigger trigger) {
        ClaimRules.inherit(draft, parent, child.key());
        return JobRules.register(draft, child, OptionalLong.of(0), trigger);
    }

    private static Optional<JobOutline> overlapping(State state, JobOutline parent) {
        Periodic periodic = parent.periodic();
        return periodic == null || !periodic.prohibitOverlap()
                ? Optional.empty()
                : children(state, parent.key())
                        .filter(child -> JobStatuses.of(state, child) != JobStatus.DEAD)
                        .findFirst();
    }

    private static void requireCurrent(Draft draft, JobOutline parent) {
        if (parent.stop()) {
            throw Refusal.invalid("job \"" + parent.id() + "\" is stopped");
        }
        if (draft.state().existingJob(parent.key()).jobModifyIndex() != parent.jobModifyIndex()) {
            throw new Refusal(Refusal.Reason.CONFLICT, "job \"" + parent.id() + "\" has just changed; try again");
        }
    }
}
