package dev.caravan.api.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DatabaseHealthTest {
    private Duration now = Duration.ZERO;
    private final DatabaseHealth health = new DatabaseHealth(() -> now.toNanos(), new RecordedLog());

    @Test
    void oneSlowStatementIsNoSilence() {
        now = Duration.ofSeconds(60);
        health.succeeded();
        now = now.plusSeconds(2);
        var _ = health.failed(DatabaseFault.silence());
        assertThat(health.isSilent()).isFalse();

        now = now.plusSeconds(3);
        assertThat(health.isSilent()).isTrue();

        health.succeeded();
        assertThat(health.isSilent()).isFalse();
    }

    @Test
    void aReadDoesNotShowThatAFullDiskHasRoom() {
        Unavailable told = health.failed(new DatabaseFault("53100", "ERROR: could not extend file\n  Detail: hunter2"));
        health.succeeded();

        assertThat(told).hasMessage("PostgreSQL's disk is full: could not extend file");
        assertThat(health.wasDiskFull()).isTrue();
    }
}
