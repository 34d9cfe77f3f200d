package dev.caravan.agent.alloc.store;

import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Stored;
import dev.caravan.model.format.Format;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The notes of one allocation or one task are a folder with a file for each {@link Format} name. */
public final class Notes {
    private final Path folder;

    public Notes(Path folder) {
        this.folder = folder;
    }

    /** Returns once the note would survive a power cut. */
    public synchronized void save(Record note) throws IOException {
        Path file = file(nameOf(note.getClass()));
        Files.createDirectories(folder);
        Disk.replaceDurably(file, Json.bytes(note));
    }

    /** @param onDamage gets the note's name when its damage is first found */
    public synchronized <T extends Record> Stored<T> load(Class<T> type, Consumer<String> onDamage) {
        String name = nameOf(type);
        return Stored.read(file(name), type, () -> onDamage.accept(name));
    }

    private Path file(String name) {
        return folder.resolve(name + ".json");
    }

    private static String nameOf(Class<?> type) {
        Format format = type.getAnnotation(Format.class);
        if (format == null) {
            throw new IllegalArgumentException(type.getName() + " cannot be a note, since it has no @Format name");
        }
        return format.value();
    }
}
