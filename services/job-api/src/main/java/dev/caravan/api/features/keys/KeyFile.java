package dev.caravan.api.features.keys;

import dev.caravan.api.store.Unavailable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The key file holds the keys that encrypt variables and signing keys. It is read at each use, so mending it or adding
 * a key needs no restart.
 */
public record KeyFile(Path path) {
    private static final int MAX_BYTES = 64 * 1024;

    public Keyring read() {
        try (var in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new Unavailable("the key file " + path + " is larger than " + MAX_BYTES + " bytes");
            }
            return new Keyring(path.toString(), new String(bytes, StandardCharsets.UTF_8));
        } catch (NoSuchFileException e) {
            throw new Unavailable("the key file " + path + " is missing. Nothing is lost if it is put back:"
                    + " copy it from another job-api, or from a backup");
        } catch (IOException e) {
            throw new Unavailable("the key file " + path + " cannot be read: " + cause(e));
        }
    }

    /** Only a cluster that has never had a key may call this: in any other, a new file would hide that the real one is missing. */
    public void createIfAbsent() {
        if (Files.exists(path)) {
            return;
        }
        try {
            Path folder = Files.createDirectories(
                    path.toAbsolutePath().resolveSibling(".").normalize());
            // A temporary file is its owner's alone, and a link, unlike a move, never replaces another replica's file.
            Path draft = Files.createTempFile(folder, ".key", null);
            try {
                Files.writeString(draft, Keyring.newKey() + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.createLink(path, draft);
            } finally {
                Files.delete(draft);
            }
            try (var entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        } catch (FileAlreadyExistsException madeMeanwhile) {
            return;
        } catch (IOException e) {
            throw new Unavailable("the key file " + path + " does not exist and cannot be made: " + cause(e));
        }
    }

    private static String cause(IOException e) {
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
