package dev.caravan.api.plumbing.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class ReplyMakerTest {
    private final ReplyMaker maker = new ReplyMaker(1 << 20);

    @Test
    void aLargeReplyIsIndentedAndCompressedAsAsked() throws IOException {
        List<?> rows = Collections.nCopies(5000, Map.of("Name", List.of("é", 1.5)));
        assertThat(maker.json(rows, false, false).bytes()).isEqualTo(Json.bytes(rows));
        try (var plain = new GZIPInputStream(maker.json(rows, true, true).open())) {
            assertThat(new String(plain.readAllBytes(), StandardCharsets.UTF_8))
                    .isEqualTo(Json.MAPPER.valueToTree(rows).toPrettyString() + "\n");
        }
    }

    @Test
    void aReplyOverTheLimitIsRefusedAndLeavesTheRoomFree() {
        assertThatThrownBy(() -> maker.json(Collections.nCopies(1 << 30, "row"), false, false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("per_page");
        assertThat(maker.json("x".repeat(1_000_000), false, false).size()).isEqualTo(1_000_002);
    }
}
