package dev.caravan.api.plumbing.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.config.Exposure;
import dev.caravan.ledger.state.Refusal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GateRulesTest {
    private static final Optional<String> NONE = Optional.empty();
    private static final Optional<String> TOKEN = Optional.of("0123456789abcdef");

    @Test
    void programsAndOurOwnPagesAreLetIn() {
        assertThat(admits("job-api:4646", Map.of("User-Agent", "Go-http-client/1.1")))
                .isTrue();
        for (String own : new String[] {"127.0.0.1:4646", "[::1]:4646", "localhost:4646", "caravan.example"}) {
            assertThat(admits(own, Map.of("Origin", "http://" + own, "Sec-Fetch-Site", "same-origin")))
                    .as(own)
                    .isTrue();
        }
        assertThat(admits("127.0.0.1:4646", Map.of("Origin", "https://caravan.example")))
                .as("through a proxy")
                .isTrue();
    }

    @Test
    void otherPagesAreKeptOut() {
        for (String origin : new String[] {"http://other.example", "http://127.0.0.1:8080", "null"}) {
            assertThat(admits("127.0.0.1:4646", Map.of("Origin", origin)))
                    .as(origin)
                    .isFalse();
        }
        assertThat(admits("caravan.example:4646", Map.of("Origin", "http://caravan.example:8080")))
                .isFalse();
        assertThat(admits("127.0.0.1:4646", Map.of("Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "no-cors")))
                .isFalse();
    }

    @Test
    void soIsOneWhoseNameResolvesToUs() {
        assertThat(admits("other.example:4646", Map.of("Origin", "http://other.example:4646")))
                .isFalse();
        assertThat(admits("other.example:4646", Map.of("User-Agent", "Mozilla/5.0")))
                .isFalse();
    }

    @Test
    void waitingRequestsNeverKeepOthersOut() {
        var load = new Load(1, 2);
        Runnable leave = load.enter(true, 0).orElseThrow();
        assertThat(load.enter(true, 0)).isEmpty();
        assertThat(load.enter(false, Load.MAX_BODY_BYTES)).isPresent();
        assertThat(load.enter(false, 1)).isEmpty();
        leave.run();
        leave.run();
        assertThat(load.enter(true, 0)).isPresent();
        assertThat(load.enter(true, 0)).isEmpty();
    }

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

    private static boolean admits(String authority, Map<String, String> headers) {
        try {
            new Origins(Set.of("Caravan.example")).requireOwn(authority, false, name -> headers.getOrDefault(name, ""));
            return true;
        } catch (Refusal refused) {
            return false;
        }
    }
}
