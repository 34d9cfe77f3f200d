package dev.caravan.agent.datafolder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.format.FormatLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFormatTest {
    private record Note(String folder, String releasedClass, String name) {}

    private static final List<Note> NOTES = List.of(
            new Note("a", "alloc.Inheritance$Received", "disk-received"),
            new Note("a/web", "artifacts.Artifacts$Fetched", "artifacts-fetched"),
            new Note("a/web", "identity.Handover$Owed", "token-changes-owed"),
            new Note("a/web", "identity.IdentityHook$Held", "workload-identities"),
            new Note("a/db", "templates.Books", "rendered-files"),
            new Note("b/web", "vault.Session$Login", "vault-token"),
            new Note("b/web", "vault.SharedReads$Issued", "vault-secrets"));

    @TempDir
    Path data;

    @Test
    void aNewFolderGetsTheHighestFormat() throws IOException {
        DataFormat.upgrade(data);
        assertThat(DataFormat.requireKnown(data)).isEqualTo(FormatLevel.HIGHEST);
    }

    @Test
    void aMigrationThatWasKilledAfterAnyRenameIsFinished() throws IOException {
        for (int renamed = 0; renamed <= NOTES.size(); renamed++) {
            Path folder = data.resolve("killed-after-" + renamed);
            for (Note note : NOTES) {
                write(NOTES.indexOf(note) < renamed ? current(folder, note) : released(folder, note), note.name());
            }
            write(folder.resolve("format.new"), "");
            assertThat(DataFormat.requireKnown(folder)).isOne();

            DataFormat.upgrade(folder);

            assertThat(DataFormat.requireKnown(folder)).isEqualTo(FormatLevel.HIGHEST);
            for (Note note : NOTES) {
                assertThat(current(folder, note)).hasContent(note.name());
                assertThat(released(folder, note)).doesNotExist();
            }
        }
    }

    @Test
    void aFolderIsMigratedOnlyOnce() throws IOException {
        DataFormat.upgrade(data);
        Path stray = write(released(data, NOTES.getFirst()), "");
        DataFormat.upgrade(data);
        assertThat(stray).exists();
    }

    @Test
    void aNewerOrDamagedFormatIsRefusedAndNothingChanges() throws IOException {
        Path note = write(released(data, NOTES.getFirst()), "");
        Path format = write(data.resolve("format"), FormatLevel.HIGHEST + 1 + "\n");
        assertThatThrownBy(() -> DataFormat.upgrade(data))
                .hasMessageContainingAll("has format " + (FormatLevel.HIGHEST + 1), "start a newer agent");
        assertThat(format).hasContent(Integer.toString(FormatLevel.HIGHEST + 1));

        write(format, "");
        assertThatThrownBy(() -> DataFormat.upgrade(data)).hasMessageContaining("format is damaged");
        assertThat(note).exists();
    }

    private static Path released(Path data, Note note) {
        return data.resolve("notes", note.folder(), "dev.caravan.agent." + note.releasedClass() + ".json");
    }

    private static Path current(Path data, Note note) {
        return data.resolve("notes", note.folder(), note.name() + ".json");
    }

    private static Path write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }
}
