package dev.caravan.agent.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.budget.TaskBudget;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipDirectoryTest {
    @TempDir
    Path folder;

    @Test
    void aListOfEntriesThatWouldFillTheHeapIsRefusedUnread() throws IOException {
        Path huge = zip(300);

        assertThatThrownBy(() -> ZipDirectory.heapBytes(huge)).hasMessageContaining("limit of 16 MiB");
        assertThat(ZipDirectory.heapBytes(zip(1))).isBetween(60_000L, TaskBudget.SMALL_WORK_BYTES);
    }

    private Path zip(int entries) throws IOException {
        Path file = folder.resolve(entries + ".zip");
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (int i = 0; i < entries; i++) {
                var entry = new ZipEntry("file-" + i);
                entry.setComment("x".repeat(60_000));
                out.putNextEntry(entry);
            }
        }
        return file;
    }
}
