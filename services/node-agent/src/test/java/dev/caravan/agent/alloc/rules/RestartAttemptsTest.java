package dev.caravan.agent.alloc.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.job.RestartMode;
import dev.caravan.model.job.RestartPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RestartAttemptsTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private static RestartPolicy policy(int attempts, RestartMode mode) {
        return new RestartPolicy(attempts, Duration.ofMinutes(10), Duration.ofSeconds(20), mode, false);
    }

    @Test
    void failModeGivesUpWithinTheIntervalAndForgetsAfterIt() {
        var spent = new RestartAttempts(START, 2);

        assertThat(spent.afterFailure(policy(2, RestartMode.FAIL), START.plusSeconds(599), 0))
                .isEqualTo(
                        new RestartAttempts.GiveUp("Exceeded allowed attempts 2 in interval 10m and mode is \"fail\""));
        assertThat(spent.afterFailure(policy(2, RestartMode.FAIL), START.plusSeconds(601), 1))
                .isEqualTo(new RestartAttempts.Restart(
                        Duration.ofSeconds(25),
                        new RestartAttempts(START.plusSeconds(601), 1),
                        "Restart within policy"));
    }

    @Test
    void delayModeWaitsForTheNextInterval() {
        var verdict = (RestartAttempts.Restart)
                new RestartAttempts(START, 2).afterFailure(policy(2, RestartMode.DELAY), START.plusSeconds(60), 0);

        assertThat(verdict.delay()).isEqualTo(Duration.ofMinutes(9));
        assertThat(verdict.attempts()).isEqualTo(new RestartAttempts(START.plusSeconds(600), 0));
    }

    @Test
    void delayModeNeverGivesUpNorSpendsMoreThanItsAttempts() {
        var random = new Random(7);
        for (int story = 0; story < 200; story++) {
            RestartPolicy policy = policy(random.nextInt(4), RestartMode.DELAY);
            var attempts = new RestartAttempts(START, 0);
            Instant now = START;
            for (int failure = 0; failure < 30; failure++) {
                now = now.plusSeconds(random.nextInt(400));
                var restart = (RestartAttempts.Restart) attempts.afterFailure(policy, now, random.nextDouble());
                assertThat(restart.delay()).isBetween(Duration.ZERO, policy.interval());
                assertThat(restart.attempts().spent()).isLessThanOrEqualTo(policy.attempts());
                attempts = restart.attempts();
                now = now.plus(restart.delay());
            }
        }
    }
}
