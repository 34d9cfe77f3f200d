package dev.caravan.api.features.children;

import dev.caravan.jobspec.periodic.LaunchTimes;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.LaunchMark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The launch schedule tells which periodic launches are due. It remembers each job's next one, so that a look costs no
 * cron arithmetic.
 */
public final class LaunchSchedule {
    /** After an outage, the launches missed within this time are made up for, and older ones are not. */
    static final Duration CATCH_UP = Duration.ofMinutes(10);

    public record Launch(JobOutline parent, Instant due) {}

    private record Next(LaunchMark mark, Optional<Instant> at) {}

    private Map<JobKey, Next> known = new HashMap<>();

    /** At most one for each job: the next is due only once this one is committed. */
    public List<Launch> due(State state, Instant now) {
        var due = new ArrayList<Launch>();
        var current = new HashMap<JobKey, Next>();
        state.table(Kind.LAUNCH)
                .all()
                .forEach(mark -> state.job(mark.job()).ifPresent(job -> {
                    Next next = known.get(mark.job());
                    if (next == null || !next.mark().equals(mark)) {
                        next = new Next(mark, times(job).after(mark.until()));
                    }
                    current.put(mark.job(), next);
                    next.at()
                            .filter(at -> !at.isAfter(now))
                            .ifPresent(at -> due.add(new Launch(job, launchTime(job, at, now))));
                }));
        known = current;
        return due;
    }

    /** The earliest launch of all, as of the last call of {@link #due}. */
    public Optional<Instant> next() {
        return known.values().stream().flatMap(next -> next.at().stream()).min(Comparator.naturalOrder());
    }

    /** However long the outage, a job that missed any launch gets at least one. */
    private static Instant launchTime(JobOutline job, Instant firstMissed, Instant now) {
        Instant oldest = now.minus(CATCH_UP);
        if (firstMissed.isAfter(oldest)) {
            return firstMissed;
        }
        // With none that recent, one launch stands for all that were missed, and moves the mark past them.
        return times(job).after(oldest).filter(at -> !at.isAfter(now)).orElse(oldest);
    }

    private static LaunchTimes times(JobOutline job) {
        return new LaunchTimes(Objects.requireNonNull(job.periodic()));
    }
}
