package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.jobspec.periodic.LaunchTimes;
import dev.caravan.model.job.Periodic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTimesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */15 * * * *         | UTC              | 2030-01-01T10:15:00Z | 2030-01-01T10:30:00Z
            */5 * * * * * *      | UTC              | 2030-01-01T10:15:01.5Z | 2030-01-01T10:15:05Z
            @daily               | Asia/Tokyo       | 2030-01-01T00:00:00Z | 2030-01-01T15:00:00Z
            @weekly              | UTC              | 2030-01-01T00:00:00Z | 2030-01-06T00:00:00Z
            0 0 * * 7            | UTC              | 2030-01-01T00:00:00Z | 2030-01-06T00:00:00Z
            0 0 * * 6-7          | UTC              | 2030-01-05T00:00:00Z | 2030-01-06T00:00:00Z
            0 0 * * sun          | UTC              | 2030-01-01T00:00:00Z | 2030-01-06T00:00:00Z
            0 0 * * sun-tue      | UTC              | 2030-01-01T00:00:00Z | 2030-01-06T00:00:00Z
            0 0 29 2 *           | UTC              | 2030-01-01T00:00:00Z | 2032-02-29T00:00:00Z
            0 9 ? march monday-friday | UTC         | 2030-03-01T09:00:00Z | 2030-03-04T09:00:00Z
            0 0 20 * 5           | UTC              | 2030-01-18T00:00:00Z | 2030-01-20T00:00:00Z
            0 0 20 * 5           | UTC              | 2030-01-20T00:00:00Z | 2030-01-25T00:00:00Z
            0 0 L * *            | UTC              | 2030-02-01T00:00:00Z | 2030-02-28T00:00:00Z
            0 0 * * 1#2          | UTC              | 2030-01-01T00:00:00Z | 2030-01-14T00:00:00Z
            0 0 * * 5L           | UTC              | 2030-01-01T00:00:00Z | 2030-01-25T00:00:00Z
            0 0 1 1 * 2040       | UTC              | 2030-01-01T00:00:00Z | 2040-01-01T00:00:00Z
            0 0 1 1 * 2020       | UTC              | 2030-01-01T00:00:00Z |
            0 0 31 2 *           | UTC              | 2030-01-01T00:00:00Z |
            30 2 * * *           | America/New_York | 2030-03-09T07:30:00Z | 2030-03-11T06:30:00Z
            30 1 * * *           | America/New_York | 2030-11-03T05:30:00Z | 2030-11-04T06:30:00Z
            """)
    void theNextLaunch(String cron, String zone, Instant after, Instant expected) {
        var times = new LaunchTimes(new Periodic(true, cron, List.of(), "cron", false, zone));
        assertThat(times.after(after)).isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void theEarliestOfSeveralCountsAndADisabledJobIsNeverDue() {
        List<String> crons = List.of("@daily", "0 6 * * *");
        assertThat(new LaunchTimes(new Periodic(true, "", crons, "cron", false, "UTC")).after(Instant.EPOCH))
                .contains(Instant.EPOCH.plus(Duration.ofHours(6)));
        assertThat(new LaunchTimes(new Periodic(false, "", crons, "cron", false, "UTC")).after(Instant.EPOCH))
                .isEmpty();
    }
}
