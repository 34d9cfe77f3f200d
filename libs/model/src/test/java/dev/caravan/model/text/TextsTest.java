package dev.caravan.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TextsTest {
    private static final String[] PIECES = {"a", "é", "漢", "😀", "\ud800", "\udc00", "\0"};

    @Test
    void aCutKeepsAsManyWholeCharactersAsFit() {
        assertThat(Texts.cut("a😀b", 2)).isEqualTo("a");
        assertThat(Texts.cut("a😀b", 3)).isEqualTo("a😀");
        assertThat(Texts.cut("😀", 0)).isEmpty();
        assertThat(Texts.shortened("😀😀", 3)).isEqualTo("😀...");
        assertThat(Texts.shortened("😀😀", 4)).isEqualTo("😀😀");
    }

    @Test
    void wellFormedTextIsWhatUtf8CanSpell() {
        var random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String text = odd(random);
            assertThat(Texts.isWellFormed(text)).isEqualTo(isUtf8(text));
            String mended = Texts.wellFormed(text);
            assertThat(mended).hasSameSizeAs(text);
            assertThat(isUtf8(mended)).isTrue();
            assertThat(isUtf8(Texts.cut(mended, random.nextInt(8)))).isTrue();
        }
    }

    @Test
    void whateverIsWrittenAsJsonCanBeRead() {
        var random = new Random(2);
        for (int i = 0; i < 5000; i++) {
            String text = odd(random);
            JsonNode read = Json.read(Json.bytes(Map.of("outer", Map.of(text, text))), JsonNode.class);
            assertThat(read.path("outer").path(Texts.wellFormed(text)).asText()).isEqualTo(text);
        }
    }

    private static boolean isUtf8(String text) {
        return StandardCharsets.UTF_8.newEncoder().canEncode(text);
    }

    private static String odd(Random random) {
        return random.ints(random.nextInt(6), 0, PIECES.length)
                .mapToObj(i -> PIECES[i])
                .collect(Collectors.joining());
    }
}
