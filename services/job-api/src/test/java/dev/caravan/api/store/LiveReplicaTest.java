package dev.caravan.api.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.format.FormatLevel;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LiveReplicaTest {
    @Test
    void aReplicaIsKnownByTheNameThatItGaveItsConnection() {
        assertThat(LiveReplica.of(LiveReplica.applicationName("api-1", 4646), "10.0.0.7", Instant.EPOCH))
                .isEqualTo(new LiveReplica("api-1:4646", FormatLevel.HIGHEST, Instant.EPOCH));
    }

    @Test
    void oneThatGaveNoNameKnowsTheFirstFormatAndGoesByItsAddress() {
        assertThat(LiveReplica.of("vertx-pg-client", "10.0.0.7", Instant.EPOCH))
                .isEqualTo(new LiveReplica("10.0.0.7", FormatLevel.FIRST, Instant.EPOCH));
    }

    @Test
    void aLongHostNameIsCutAndThePortKept() {
        assertThat(LiveReplica.applicationName("höst".repeat(30), 4646))
                .isASCII()
                .hasSize(63)
                .endsWith(":4646");
    }
}
