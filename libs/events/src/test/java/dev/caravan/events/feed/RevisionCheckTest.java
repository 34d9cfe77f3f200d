package dev.caravan.events.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.assignment.Revisions;
import dev.caravan.model.id.NodeId;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RevisionCheckTest {
    private static final NodeId BIRCH = new NodeId("birch");
    private static final NodeId CEDAR = new NodeId("cedar");
    private static final long DUE = RevisionCheck.INTERVAL.toNanos();
    private static final long LATE = DUE + RevisionCheck.PATIENCE.toNanos();

    private final RevisionCheck check = new RevisionCheck(0);

    @Test
    void aReaderThatIsCurrentOwesNothingUntilTheNextInterval() {
        assertThat(check.isDue(DUE - 1)).isFalse();
        assertThat(check.isDue(DUE)).isTrue();
        assertThat(check.begin(at(4, 7), at(4, 7), DUE)).isTrue();
        assertThat(check.overdue(LATE)).isNull();
        assertThat(check.isDue(LATE)).isFalse();
    }

    @Test
    void withoutTicksAReaderThatTrailsIsAskedOnceWhenPatienceEnds() {
        assertThat(check.begin(at(4, 7), at(9, 7), DUE)).isTrue();
        assertThat(check.overdue(LATE - 1)).isNull();
        assertThat(check.overdue(LATE)).isEqualTo(at(9, 7));
        assertThat(check.overdue(LATE)).isNull();
    }

    @Test
    void aReaderThatTrailsIsAskedAtTheTickAfterThoseRecordsHoweverLateThatIs() {
        check.begin(at(4, 7), at(20, 7), DUE);
        long now = DUE;
        for (long index = 8; index < 20; index++) {
            now += RevisionCheck.PATIENCE.toNanos() - 1;
            assertThat(check.overdue(now)).isNull();
            assertThat(check.isDue(now)).isFalse();
            check.ticked(index, now);
        }
        check.ticked(20, now);
        assertThat(check.overdue(now)).isEqualTo(at(20, 7));
    }

    @Test
    void ticksThatStandStillBuyNoTime() {
        check.ticked(7, 0);
        check.begin(at(4, 7), at(9, 7), DUE);
        check.ticked(7, LATE);
        assertThat(check.overdue(LATE)).isEqualTo(at(9, 7));
    }

    @Test
    void progressOfOneNodeDoesNotHideTheLossOfAnothersRecord() {
        assertThat(at(9, 30).reach(at(9, 7))).isTrue();
        assertThat(at(4, 30).reach(at(9, 7))).isFalse();
        assertThat(new Revisions("t", Map.of(BIRCH, 9L)).reach(at(9, 7))).isFalse();
    }

    @Test
    void aRemovedNodeOrAnotherTimelineNeedsASnapshot() {
        assertThat(check.begin(at(4, 7), new Revisions("t", Map.of(BIRCH, 4L)), DUE))
                .isFalse();
        assertThat(check.begin(at(4, 7), new Revisions("restored", at(4, 7).nodes()), DUE))
                .isFalse();
    }

    private static Revisions at(long birch, long cedar) {
        return new Revisions("t", Map.of(BIRCH, birch, CEDAR, cedar));
    }
}
