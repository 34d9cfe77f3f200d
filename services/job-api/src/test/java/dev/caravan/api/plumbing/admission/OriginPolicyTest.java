package dev.caravan.api.plumbing.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.ledger.state.Refusal;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OriginPolicyTest {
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
    void whereTheOwnerNeedsNoTokenAPageCannotPassAsAProgram() {
        var policy = new OriginPolicy(Set.of(), true);

        assertThatThrownBy(() -> policy.requireOwn("other.example:4646", false, _ -> ""))
                .hasMessageContaining("caravan.http.allowed-hosts");
        assertThatNoException().isThrownBy(() -> policy.requireOwn("localhost:4646", false, _ -> ""));
    }

    private static boolean admits(String authority, Map<String, String> headers) {
        try {
            new OriginPolicy(Set.of("Caravan.example"), false)
                    .requireOwn(authority, false, name -> headers.getOrDefault(name, ""));
            return true;
        } catch (Refusal refused) {
            return false;
        }
    }
}
