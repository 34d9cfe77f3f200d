package dev.caravan.ledger.jobs;

import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobOutlineBuilder;
import dev.caravan.model.outline.JobStatus;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** These rules register, stop and revert jobs. Each change of a job is a new version, with an evaluation. */
public final class JobRules {
    /** @param evaluation null for a periodic or parameterized job, which is not placed itself */
    public record Result(JobOutline job, @Nullable Evaluation evaluation) {}

    private JobRules() {}

    /**
     * @param submitted its version, status and indexes are ignored
     * @param expectedIndex the job must be at this {@code jobModifyIndex}, where 0 means that it must not exist
     */
    public static Result register(Draft draft, JobOutline submitted, OptionalLong expectedIndex, Trigger trigger) {
        Optional<JobOutline> current = draft.state().job(submitted.key());
        expectedIndex.ifPresent(expected -> enforceIndex(current, expected));
        JobOutline job = nextVersion(draft.state(), submitted, draft.index(), draft.now());
        if (!current.equals(Optional.of(job))) {
            current.ifPresent(superseded -> draft.put(Kind.VERSION, superseded, Cause.INTERNAL));
            draft.put(Kind.JOB, job, job.stop() ? Cause.JOB_DEREGISTERED : Cause.JOB_REGISTERED);
            ChildRules.keepSchedule(draft, job, current);
        }
        if (job.stop()) {
            return stopWork(draft, job, false);
        }
        return new Result(job, job.isTemplate() ? null : EvaluationRules.create(draft, job, trigger));
    }

    /** What a submission would make the current version: the present one, if it changes nothing. */
    public static JobOutline nextVersion(State state, JobOutline submitted, long index, Instant now) {
        if (state.namespace(submitted.namespace()).isEmpty()) {
            throw Refusal.invalid(
                    "job \"%s\" is in nonexistent namespace \"%s\"; create it with `nomad namespace apply`"
                            .formatted(submitted.id(), submitted.namespace()));
        }
        JobOutline current = state.job(submitted.key()).orElse(null);
        if (current != null) {
            if (current.specHash().equals(submitted.specHash()) && current.stop() == submitted.stop()) {
                return current;
            }
            requireSameNature(current, submitted);
        }
        return JobOutlineBuilder.builder(submitted)
                .version(current == null ? 0 : current.version() + 1)
                .stable(false)
                .status(current == null ? JobStatus.PENDING : current.status())
                .submitTime(Nanos.of(now))
                .createIndex(current == null ? index : current.createIndex())
                .modifyIndex(index)
                .jobModifyIndex(index)
                .build();
    }

    /** Ends the job's allocations in this same commit, so that a stop needs no scheduler. */
    public static Result stop(Draft draft, JobKey key, boolean purge, boolean noShutdownDelay) {
        JobOutline job = draft.state().existingJob(key);
        ChildRules.dropSchedule(draft, key);
        if (purge) {
            Result result = stopWork(draft, job, noShutdownDelay);
            draft.remove(Kind.JOB, job.withStop(true), Cause.JOB_DEREGISTERED);
            removeAll(draft, Kind.VERSION, key);
            removeAll(draft, Kind.SCALING, key);
            return result;
        }
        if (!job.stop()) {
            draft.put(Kind.VERSION, job, Cause.INTERNAL);
            job = JobOutlineBuilder.builder(job)
                    .stop(true)
                    .stable(false)
                    .version(job.version() + 1)
                    .submitTime(Nanos.of(draft.now()))
                    .modifyIndex(draft.index())
                    .jobModifyIndex(draft.index())
                    .build();
            draft.put(Kind.JOB, job, Cause.JOB_DEREGISTERED);
        }
        return stopWork(draft, job, noShutdownDelay);
    }

    /** Registers an earlier version's specification as the next version. */
    public static Result revert(Draft draft, JobKey key, long version, OptionalLong expectedVersion) {
        JobOutline current = draft.state().existingJob(key);
        if (expectedVersion.isPresent() && expectedVersion.getAsLong() != current.version()) {
            throw Refusal.invalid("the job is at version %d, not at the expected version %d"
                    .formatted(current.version(), expectedVersion.getAsLong()));
        }
        if (version == current.version()) {
            throw Refusal.invalid("can't revert to current version");
        }
        JobOutline target = version(draft.state(), key, version).withStop(false);
        return register(draft, target, OptionalLong.empty(), Trigger.JOB_REGISTER);
    }

    public static JobOutline markStable(Draft draft, JobKey key, long version, boolean stable) {
        JobOutline marked =
                version(draft.state(), key, version).withStable(stable).withModifyIndex(draft.index());
        draft.put(
                draft.state().existingJob(key).version() == version ? Kind.JOB : Kind.VERSION,
                marked,
                Cause.JOB_STABILITY);
        return marked;
    }

    /** @param forceReschedule failed allocations are replaced whatever their policy says */
    public static Result evaluate(Draft draft, JobKey key, boolean forceReschedule) {
        JobOutline job = draft.state().existingJob(key);
        if (job.isTemplate()) {
            throw Refusal.invalid("can't evaluate a periodic or parameterized job");
        }
        if (forceReschedule) {
            AllocationRules.forceReschedule(draft, key);
        }
        return new Result(job, EvaluationRules.create(draft, job, Trigger.JOB_REGISTER));
    }

    public static JobOutline version(State state, JobKey key, long version) {
        return state.version(key, version)
                .orElseThrow(() -> Refusal.notFound("job \"" + key.id() + "\" at version " + version));
    }

    private static Result stopWork(Draft draft, JobOutline job, boolean noShutdownDelay) {
        AllocationRules.stopJob(draft, job.key(), noShutdownDelay);
        draft.state()
                .table(Kind.DEPLOYMENT)
                .ofJob(job.key())
                .filter(it -> it.status().isActive())
                .map(it -> it.withStatus(DeploymentPhase.CANCELLED)
                        .withStatusDescription("Cancelled because job is stopped")
                        .withModifyIndex(draft.index())
                        .withModifyTime(Nanos.of(draft.now())))
                .forEach(it -> draft.put(Kind.DEPLOYMENT, it, Cause.DEPLOYMENT_STATUS));
        return new Result(job, job.isTemplate() ? null : EvaluationRules.create(draft, job, Trigger.JOB_DEREGISTER));
    }

    private static <V> void removeAll(Draft draft, Kind<V> kind, JobKey key) {
        draft.state().table(kind).ofJob(key).forEach(each -> draft.remove(kind, each, Cause.INTERNAL));
    }

    private static void requireSameNature(JobOutline current, JobOutline submitted) {
        if (current.type() != submitted.type()) {
            throw Refusal.invalid("Type: cannot update job from type \"%s\" to \"%s\"; purge it first"
                    .formatted(current.type(), submitted.type()));
        }
        if ((current.periodic() == null) != (submitted.periodic() == null)
                || (current.parameterizedJob() == null) != (submitted.parameterizedJob() == null)) {
            throw Refusal.invalid("a job cannot gain or lose its periodic or parameterized block; purge it first");
        }
    }

    /** Nomad's CLI recognises the first words. */
    private static void enforceIndex(Optional<JobOutline> current, long expected) {
        long actual = current.map(JobOutline::jobModifyIndex).orElse(0L);
        if (actual != expected) {
            String found = current.isEmpty()
                    ? "job does not exist"
                    : expected == 0 ? "job already exists" : "job exists with conflicting job modify index: " + actual;
            throw new Refusal(Refusal.Reason.MOVED, "Enforcing job modify index " + expected + ": " + found);
        }
    }
}
