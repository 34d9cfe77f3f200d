package dev.caravan.api.features.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.format.FormatLevel;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FormatCensusTest {
    private static final LaggingProcess OLD_AGENT = new LaggingProcess("node-agent elm", 1);

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private FormatCensus census = FormatCensus.NONE;

    @Test
    void theLevelRisesOnlyAfterAWholeWindowOfCounting() {
        countFor(58);
        assertThat(census.agreed()).isEqualTo(1);
        countFor(4);
        assertThat(census.agreed()).isEqualTo(FormatLevel.HIGHEST);
    }

    @Test
    void aProcessThatLagsHoldsTheLevelAndIsNamed() {
        countFor(120, OLD_AGENT, new LaggingProcess("heard by a newer replica", FormatLevel.HIGHEST));
        assertThat(census.agreed()).isEqualTo(1);
        assertThat(census.advice()).startsWith("upgrade node-agent elm (format 1); ");
        countFor(2);
        assertThat(census.agreed()).isEqualTo(FormatLevel.HIGHEST);
    }

    @Test
    void anOutageInWhichSightingsExpiredBeginsTheWindowAgain() {
        countFor(120, OLD_AGENT);
        now = now.plusSeconds(90);
        countFor(30);
        assertThat(census.agreed()).isEqualTo(1);
    }

    @Test
    void manyProcessesAreCountedAndNotAllNamed() {
        countFor(
                2,
                IntStream.range(0, 500)
                        .mapToObj(i -> new LaggingProcess("node-agent n" + i, 1))
                        .toArray(LaggingProcess[]::new));
        assertThat(census.advice()).contains("and 490 more").hasSizeLessThan(500);
    }

    @Test
    void anyNameIsStoredAsOneShortLine() {
        var odd = LaggingProcess.of("node-agent a\nb\0" + "c".repeat(9000), 1);
        assertThat(odd.line()).startsWith("1 node-agent a?b?c").hasSizeLessThan(300);
        assertThat(LaggingProcess.parse(odd.line())).isEqualTo(odd);
    }

    private void countFor(int seconds, LaggingProcess... heard) {
        for (int passed = 0; passed < seconds; passed += 2) {
            now = now.plusSeconds(2);
            census = census.next(List.of(heard), now);
        }
    }
}
