package dev.caravan.agent.alloc.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.format.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesTest {
    @Format("test-keys")
    record Keys(Map<String, Key> byName) {}

    record Key(String text, @Nullable String comment) {}

    private static final Keys NOTE = new Keys(Map.of("a", new Key("k", null)));

    private final List<String> told = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void aNoteIsFiledUnderItsFormatName() throws IOException {
        var notes = new Notes(folder);
        assertThat(notes.load(Keys.class, told::add).isAbsent()).isTrue();
        notes.save(NOTE);
        assertThat(folder.toFile().list()).containsExactly("test-keys.json");
        assertThat(notes.load(Keys.class, told::add).value()).contains(NOTE);
        assertThat(told).isEmpty();
    }

    @Test
    void aTypeWithoutANameCannotBeSaved() {
        assertThatThrownBy(() -> new Notes(folder).save(new Key("k", null))).hasMessageContaining("no @Format name");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aDamagedNoteIsSetAsideToldOnceAndDamagedUntilItIsSavedAgain() throws IOException {
        for (String content : List.of(
                "",
                "\0\0",
                "null",
                "[]",
                "{\"ByName\":{",
                "{\"ByName\":{\"a\":null}}",
                "{\"ByName\":{\"a\":{\"Text\":null}}}")) {
            told.clear();
            Files.writeString(folder.resolve("test-keys.json"), content);
            assertThat(new Notes(folder).load(Keys.class, told::add).damaged())
                    .as(content)
                    .isTrue();
            assertThat(folder.resolve("test-keys.json.damaged")).hasContent(content);

            var ofNextAgent = new Notes(folder);
            assertThat(ofNextAgent.load(Keys.class, told::add).damaged()).isTrue();
            ofNextAgent.save(NOTE);
            assertThat(ofNextAgent.load(Keys.class, told::add).value()).contains(NOTE);
            assertThat(told).containsExactly("test-keys");
        }
    }
}
