package dev.caravan.api.features.children;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.Jobs;
import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LaunchScheduleTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:30Z");

    private final Random random = new Random(1);
    private State state = State.empty("c", "t", 0);

    private void commit(Instant now, Consumer<Draft> rule) {
        var draft = new Draft(state, now, random);
        Ledger.found(draft);
        rule.accept(draft);
        Ledger.finish(draft).ifPresent(_ -> state = draft.state());
    }

    private void schedule(String cron) {
        JobOutline job = Jobs.holding("report", "a")
                .outline()
                .withPeriodic(new Periodic(true, cron, List.of(), "cron", false, "UTC"));
        commit(START, draft -> JobRules.register(draft, job, OptionalLong.empty(), Trigger.JOB_REGISTER));
    }

    /** As a leader that has just taken over would, and twice over, as two that overlap would. */
    private void launchAllDue(Instant now) {
        var timetable = new LaunchSchedule();
        for (var due = timetable.due(state, now); !due.isEmpty(); due = timetable.due(state, now)) {
            for (LaunchSchedule.Launch launch : List.of(due.getFirst(), due.getFirst())) {
                JobOutline child = ChildJobs.periodic(
                                Jobs.holding("report", "a").job(), launch.due())
                        .outline();
                commit(now, draft -> ChildRules.launch(draft, launch.parent(), child, launch.due()));
            }
        }
    }

    private List<JobOutline> children() {
        return ChildRules.children(state, new JobKey("default", "report")).toList();
    }

    @Test
    void failoversLoseAndDoubleNoLaunch() {
        schedule("* * * * *");
        Instant now = START;
        while (now.isBefore(START.plus(Duration.ofHours(1)))) {
            now = now.plusSeconds(random.nextLong(LaunchSchedule.CATCH_UP.toSeconds()));
            launchAllDue(now);
        }
        assertThat(children())
                .hasSize((int) Duration.between(START.minusSeconds(30), now).toMinutes())
                .allMatch(it -> it.version() == 0);
    }

    @Test
    void aLongOutageIsNotFollowedByAFlood() {
        schedule("* * * * *");
        launchAllDue(START.plus(Duration.ofDays(3)));
        assertThat(children()).hasSize(10);
    }

    @Test
    void aRareJobThatWasMissedRunsOnce() {
        schedule("0 3 * * *");
        launchAllDue(START.plus(Duration.ofDays(3)));
        assertThat(children()).hasSize(1);
    }
}
