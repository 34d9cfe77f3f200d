package dev.caravan.agent.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckBuilder;
import dev.caravan.model.job.CheckRestart;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckRulesTest {
    private static final Instant START = Instant.EPOCH;

    @Test
    void aRestartIsDueAtTheLastOfItsFailuresAfterTheGrace() {
        var rule = new CheckRestartRule(new CheckRestart(3, Duration.ofSeconds(30), false), Duration.ofSeconds(10));

        assertThat(rule.due(START, START)).isEqualTo(START.plusSeconds(50));
        assertThat(rule.due(START, START.plusSeconds(100))).isEqualTo(START.plusSeconds(120));
    }

    @Test
    void aCheckThatHasNotBeenProbedYetRestartsNothing() {
        var rule = new CheckRestartRule(new CheckRestart(1, Duration.ofSeconds(1), true), Duration.ofSeconds(10));

        assertThat(rule.due(START, START)).isEqualTo(START.plusSeconds(10));
        assertThat(Stream.of(CheckStatus.values()).filter(rule::isFailing)).containsExactly(CheckStatus.CRITICAL);
    }

    @Test
    void aStatusChangesOnlyAfterEnoughResultsInARow() {
        Check check = CheckBuilder.builder()
                .successBeforePassing(2)
                .failuresBeforeWarning(2)
                .failuresBeforeCritical(3)
                .build();
        var statuses = new StringBuilder();
        ResultStreak streak = ResultStreak.NONE;
        for (char result : "PPCPCCCPP".toCharArray()) {
            streak = streak.after(result == 'P' ? CheckStatus.PASSING : CheckStatus.CRITICAL, check);
            statuses.append(
                    streak.status() == null ? '-' : streak.status().name().charAt(0));
        }

        assertThat(statuses).hasToString("-PPPPWCCP");
    }
}
