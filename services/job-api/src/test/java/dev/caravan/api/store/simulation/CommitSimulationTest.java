package dev.caravan.api.store.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dsimulation.first=N -Dsimulation.seeds=1 -Dsimulation.trace=true} replays a seed. */
class CommitSimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 0);
    private static final long SEEDS = Long.getLong("simulation.seeds", 100);

    @Test
    void theInvariantsHoldWhateverHappens() {
        List<String> failures = LongStream.range(FIRST, FIRST + SEEDS)
                .parallel()
                .mapToObj(seed -> failure(new Simulation(seed)).map(it -> "seed " + seed + ": " + it))
                .flatMap(Optional::stream)
                .toList();

        assertThat(failures.stream().limit(20))
                .as("%d of %d seeds failed", failures.size(), SEEDS)
                .isEmpty();
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(new Simulation(7).run()).hasSizeGreaterThan(20).isEqualTo(new Simulation(7).run());
    }

    /** Only the one invariant is watched, so that no other can catch the bug in its place. */
    @ParameterizedTest
    @EnumSource
    void itCatches(PlantedBug bug) {
        assertThat(LongStream.range(0, 500)
                        .anyMatch(seed -> failure(new Simulation(seed, Set.of(bug.breaks()), bug))
                                .isPresent()))
                .isTrue();
    }

    @Test
    void everyInvariantHasABugThatBreaksIt() {
        assertThat(Arrays.stream(PlantedBug.values()).map(PlantedBug::breaks)).contains(Invariant.values());
    }

    private static Optional<String> failure(Simulation simulation) {
        try {
            simulation.run();
            return Optional.empty();
        } catch (AssertionError broken) {
            return Optional.of(String.valueOf(broken.getMessage()));
        }
    }
}
