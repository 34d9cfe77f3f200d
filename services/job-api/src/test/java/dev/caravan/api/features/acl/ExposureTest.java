package dev.caravan.api.features.acl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class ExposureTest {
    private static final Optional<String> NONE = Optional.empty();
    private static final Optional<String> TOKEN = Optional.of("0123456789abcdef");

    @Test
    void listeningBeyondLoopbackNeedsAclsOrConsent() {
        assertThat(new Exposure("127.0.0.1", false, false, NONE, NONE).problems())
                .isEmpty();
        assertThat(new Exposure("0.0.0.0", false, false, TOKEN, NONE).problems())
                .singleElement()
                .asString()
                .contains("allow-open-network");
        assertThat(new Exposure("0.0.0.0", false, true, NONE, NONE).problems()).isEmpty();
        assertThat(new Exposure("0.0.0.0", true, false, TOKEN, NONE).problems()).isEmpty();
        assertThat(new Exposure("0.0.0.0", true, false, NONE, NONE).problems())
                .singleElement()
                .asString()
                .contains("caravan.token must be set");
        assertThat(new Exposure("0.0.0.0", true, false, TOKEN, TOKEN).problems())
                .singleElement()
                .asString()
                .contains("must differ");
        assertThat(new Exposure("0.0.0.0", true, false, Optional.of("short"), NONE).problems())
                .singleElement()
                .asString()
                .contains("at least 16");
    }
}
