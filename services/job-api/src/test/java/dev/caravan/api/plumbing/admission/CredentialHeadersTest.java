package dev.caravan.api.plumbing.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CredentialHeadersTest {
    @Test
    void nomadsHeaderWinsOverAWebSocketsProtocolAndThatOverABearer() {
        var headers = new HashMap<String, String>(Map.of("Authorization", "Basic abc", "X-Nomad-Token", " "));
        UnaryOperator<String> header = name -> headers.getOrDefault(name, "");
        assertThat(CredentialHeaders.secret(header)).isEmpty();
        headers.put("Authorization", "bearer  one ");
        assertThat(CredentialHeaders.secret(header)).contains("one");
        assertThat(CredentialHeaders.offersOwnProtocol(header)).isFalse();
        headers.put("Sec-WebSocket-Protocol", "caravan, token.two");
        assertThat(CredentialHeaders.secret(header)).contains("two");
        assertThat(CredentialHeaders.offersOwnProtocol(header)).isTrue();
        headers.put("X-Nomad-Token", "three");
        assertThat(CredentialHeaders.secret(header)).contains("three");
        assertThat(CredentialHeaders.ALL).containsAll(headers.keySet());
    }
}
