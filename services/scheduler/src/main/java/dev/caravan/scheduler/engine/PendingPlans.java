package dev.caravan.scheduler.engine;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.model.id.JobKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The pending plans have been numbered and sent, and their outcome has not been seen. */
final class PendingPlans {
    private static final Duration RESEND_AFTER = Duration.ofSeconds(1);
    private static final Duration LONGEST_RESEND = Duration.ofSeconds(3);

    /** This bounds what a resend repeats, and the memory that an outage takes. A placement is about 2 kB. */
    private static final int MAX_STEPS = 4096;

    private final long epoch;
    private final Deque<Plan> undecided = new ArrayDeque<>();
    private final Set<JobKey> jobs = new HashSet<>();
    private final List<Plan> unsent = new ArrayList<>();
    private long sequence;
    private int steps;
    private int nodePlans;
    private boolean repeatedAll;
    private Duration resendDelay = RESEND_AFTER;
    private Instant resendAt = Instant.MAX;
    private Instant waitingSince = Instant.MAX;

    PendingPlans(long epoch, long lastDecided) {
        this.epoch = epoch;
        this.sequence = lastDecided;
    }

    /** A job has one plan under way at most, so each is made from all that the one before it did. */
    boolean isBusyWith(JobKey job) {
        return jobs.contains(job);
    }

    boolean isBusyWithNodes() {
        return nodePlans > 0;
    }

    boolean isFull() {
        return steps >= MAX_STEPS;
    }

    Plan send(PlanBasis basis, List<Step> planSteps, Instant now) {
        var plan = new Plan(epoch, ++sequence, basis, planSteps);
        if (undecided.isEmpty()) {
            waitingSince = now;
            resendAt = now.plus(resendDelay);
        }
        undecided.add(plan);
        unsent.add(plan);
        steps += planSteps.size();
        JobKey job = basis.job();
        if (job != null) {
            jobs.add(job);
        } else {
            nodePlans++;
        }
        return plan;
    }

    /** Removes and returns the plans up to this one. */
    List<Plan> decidedUpTo(long decided, Instant now) {
        var done = new ArrayList<Plan>(1);
        while (!undecided.isEmpty() && undecided.getFirst().sequence() <= decided) {
            Plan plan = undecided.removeFirst();
            done.add(plan);
            steps -= plan.steps().size();
            JobKey job = plan.basis().job();
            if (job != null) {
                jobs.remove(job);
            } else {
                nodePlans--;
            }
            repeatedAll = false;
            waitingSince = undecided.isEmpty() ? Instant.MAX : now;
            resendDelay = RESEND_AFTER;
            resendAt = undecided.isEmpty() ? Instant.MAX : now.plus(resendDelay);
        }
        return done;
    }

    Collection<Plan> undecided() {
        return Collections.unmodifiableCollection(undecided);
    }

    /**
     * Returns the new plans; or, if no outcome has come for a while, all undecided ones, since any may have been lost.
     * If that brings none either, job-api may only be slow, so the oldest alone is repeated until it answers.
     */
    List<Plan> takeOutgoing(Instant now) {
        List<Plan> outgoing = List.copyOf(unsent);
        unsent.clear();
        if (now.isBefore(resendAt)) {
            return outgoing;
        }
        resendDelay = Collections.min(List.of(resendDelay.plus(RESEND_AFTER.dividedBy(2)), LONGEST_RESEND));
        resendAt = now.plus(resendDelay);
        List<Plan> repeated = repeatedAll ? List.of(undecided.getFirst()) : List.copyOf(undecided);
        repeatedAll = true;
        return Stream.concat(
                        repeated.stream(),
                        outgoing.stream()
                                .filter(it -> it.sequence() > repeated.getLast().sequence()))
                .toList();
    }

    /** How long plans have been under way with none of them decided. */
    Duration waited(Instant now) {
        return waitingSince.isBefore(now) ? Duration.between(waitingSince, now) : Duration.ZERO;
    }

    Instant resendAt() {
        return resendAt;
    }
}
