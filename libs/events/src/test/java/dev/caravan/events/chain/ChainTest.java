package dev.caravan.events.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChainTest {
    private final Chain<String> chain = new Chain<>("t", 10);

    private Chain.Outcome<String> offer(long previous, long index, int part, int parts) {
        return chain.offer(new ChainLink("t", previous, index, part, parts), index + "." + part);
    }

    @Test
    void whatTheSnapshotHeldIsDropped() {
        assertThat(offer(7, 10, 0, 1)).isInstanceOf(Chain.Nothing.class);
        assertThat(offer(10, 14, 0, 1)).isEqualTo(new Chain.Next<>(List.of("14.0")));
        assertThat(offer(10, 14, 0, 1)).isInstanceOf(Chain.Nothing.class);
    }

    @Test
    void aSplitCommitCountsOnlyWhenWhole() {
        assertThat(offer(10, 11, 0, 2)).isInstanceOf(Chain.Nothing.class);
        assertThat(offer(10, 11, 0, 2)).isInstanceOf(Chain.Nothing.class);
        assertThat(chain.index()).isEqualTo(10);
        assertThat(offer(10, 11, 1, 2)).isEqualTo(new Chain.Next<>(List.of("11.0", "11.1")));
    }

    @Test
    void aLostCommitALostPartAndARestoreAreGaps() {
        assertThat(offer(11, 12, 0, 1)).isInstanceOf(Chain.Gap.class);
        assertThat(offer(10, 11, 1, 2)).isInstanceOf(Chain.Gap.class);
        assertThat(chain.offer(new ChainLink("restored", 2, 3, 0, 1), "")).isInstanceOf(Chain.Gap.class);
    }

    @Test
    void aHeadShowsALostLastRecord() {
        assertThat(offer(10, 10, 0, 1)).isInstanceOf(Chain.Nothing.class);
        assertThat(offer(11, 11, 0, 1)).isInstanceOf(Chain.Gap.class);
    }
}
