package dev.caravan.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportScheduleTest {
    private static final long SECOND = 1_000_000_000;
    private static final long TICK = SECOND / 100;

    private final ReportSchedule<String> schedule = new ReportSchedule<>(Duration.ofSeconds(1));
    private final List<String> sent = new ArrayList<>();
    private long now;
    private long revision;

    @Test
    void oneCrashLoopIsBoundedAndItsEndIsSentAtOnce() {
        loop(1, 190_000, 25);

        assertThat(sent.size() * 190_000L).isBetween(500_000L, 1_200_000L);
        schedule.request("loop-0", now, true);
        assertThat(sendDue(190_000)).containsExactly("loop-0");
    }

    @ParameterizedTest
    @CsvSource({"30, 190000", "300, 4000"})
    void manyCrashLoopsShareTheNodesRateAndDelayNoNeighbour(int allocations, int bytes) {
        loop(allocations, bytes, 30);
        sent.clear();
        loop(allocations, bytes, 30);

        assertThat((long) sent.size() * bytes / 30).isLessThan(600_000);
        assertThat(Set.copyOf(sent)).as("none is starved").hasSize(allocations);
        for (int change = 0; change < 5; change++) {
            schedule.request("neighbour", now, false);
            assertThat(sendDue(2000)).contains("neighbour");
        }
    }

    @Test
    void resendsBackOffAndALoneChangeDoesNotWaitForThem() {
        var seconds = new ArrayList<Long>();
        schedule.request("web", 0, false);
        for (; now < 30 * SECOND; now += TICK) {
            sendDue(2000).forEach(_ -> seconds.add(now / SECOND));
        }

        assertThat(seconds).containsExactly(0L, 1L, 3L, 7L, 15L, 23L);
        schedule.request("web", now, false);
        assertThat(sendDue(2000)).containsExactly("web");
    }

    private void loop(int allocations, int bytes, int seconds) {
        for (long end = now + seconds * SECOND; now < end; now += TICK) {
            revision++;
            for (int i = 0; i < allocations; i++) {
                schedule.request("loop-" + i, now, false);
            }
            sent.addAll(sendDue(bytes));
        }
    }

    private List<String> sendDue(int bytes) {
        var sources = new ArrayList<String>();
        while (schedule.nextTurnAt(now) <= now) {
            ReportSchedule.Turn<String> turn = schedule.take(now).orElseThrow();
            schedule.sent(turn, revision, bytes, now);
            sources.add(turn.source());
        }
        return sources;
    }
}
