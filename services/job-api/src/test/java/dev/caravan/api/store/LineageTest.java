package dev.caravan.api.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.trust.Position;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LineageTest {
    /** A backup from run 10 at index 50 was put back, and has come to index 200 in run 30. */
    private final Lineage restored = new Lineage(new Position("second", 2, 30, 200), Map.of(10L, 50L));

    @Test
    void whatTheBackupHoldsIsNotLost() {
        assertThat(restored.hasLost(new Position("second", 2, 10, 50))).isFalse();
        assertThat(restored.hasLost(new Position("second", 2, 30, 200))).isFalse();
    }

    @Test
    void whatCameAfterTheBackupIsLostThoughItsIndexHasBeenPassed() {
        assertThat(restored.hasLost(new Position("second", 2, 10, 51))).isTrue();
        assertThat(restored.hasLost(new Position("second", 2, 20, 60))).isTrue();
    }

    @Test
    void aLaterTimelineIsLostAndAnEarlierOneHasEndedAlready() {
        assertThat(restored.hasLost(new Position("third", 3, 20, 1))).isTrue();
        assertThat(restored.hasLost(new Position("first", 1, 5, 999))).isFalse();
    }

    @Test
    void aRightThatIsGrantedOrRevokedIsNoRestore() {
        DatabaseOrigin full = DatabaseOrigin.parse("7725/00000001/16393");

        assertThat(full.differsFrom(DatabaseOrigin.parse("//16393"))).isFalse();
        assertThat(DatabaseOrigin.parse("//16393").differsFrom(full)).isFalse();
        assertThat(List.of("7726/00000001/16393", "7725/00000002/16393", "//16500", ""))
                .allMatch(other -> full.differsFrom(DatabaseOrigin.parse(other)));
    }
}
