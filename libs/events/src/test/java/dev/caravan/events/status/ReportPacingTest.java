package dev.caravan.events.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class ReportPacingTest {
    @Test
    void aBurstSlowsTheRecordsAndQuietUndoesThat() {
        var pace = new ReportPacing();
        var pauses = new ArrayList<Long>();
        long now = 0;
        for (int record = 0; record < 10; record++) {
            pauses.add(pace.after(now).toMillis());
            now += pauses.getLast() * 1_000_000;
        }
        assertThat(pauses).containsExactly(2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L, 256L, 256L);
        assertThat(pace.after(now + 100_000_000).toMillis()).isEqualTo(128);
        assertThat(pace.after(now + 1_000_000_000).toMillis()).isEqualTo(2);
    }
}
