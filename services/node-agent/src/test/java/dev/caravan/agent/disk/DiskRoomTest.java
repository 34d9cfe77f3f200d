package dev.caravan.agent.disk;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiskRoomTest {
    private static final long GIB = 1L << 30;

    @Test
    void aLargeDiskThatIsNearlyFullIsNotShort() {
        assertThat(new DiskRoom(5 * GIB, 500 * GIB, 300_000, 30_000_000).shortage(false))
                .isEmpty();
        assertThat(new DiskRoom(5 * GIB, 500 * GIB, 0, 0).shortage(false))
                .as("btrfs counts no inodes")
                .isEmpty();
    }

    @Test
    void aShortDiskNeedsSomeMoreRoomBeforeItCountsAsMended() {
        var atTheThreshold = new DiskRoom(GIB, 500 * GIB, 0, 0);

        assertThat(atTheThreshold.shortage(false)).isEmpty();
        assertThat(atTheThreshold.shortage(true))
                .contains(new DiskRoom.Shortage(DiskRoom.Resource.BYTES, "less than 1280 MB is free"));
    }
}
