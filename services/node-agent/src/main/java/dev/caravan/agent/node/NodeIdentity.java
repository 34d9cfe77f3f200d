package dev.caravan.agent.node;

import dev.caravan.agent.files.Disk;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;

/**
 * The node identity is the node's id and secret, kept in its data folder. While it is open, no other agent can use that
 * folder.
 */
public final class NodeIdentity implements AutoCloseable {
    @Format("node-identity")
    private record Saved(NodeId id, String secret) {}

    private static final SecureRandom RANDOM = new SecureRandom();

    private final FileChannel lock;
    private final Saved saved;
    private final Path tokenFile;

    private NodeIdentity(FileChannel lock, Saved saved, Path tokenFile) {
        this.tokenFile = tokenFile;
        this.lock = lock;
        this.saved = saved;
    }

    public static NodeIdentity open(Path dataFolder) throws IOException {
        Path folder = Disk.folder(dataFolder.resolve("node"), 0700);
        FileChannel lock =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!tryLock(lock)) {
                throw new IOException("another agent is using the data folder " + dataFolder);
            }
            return new NodeIdentity(lock, loadOrMake(folder.resolve("identity.json")), folder.resolve("token"));
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    static String randomToken() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    public NodeId id() {
        return saved.id();
    }

    String secret() {
        return saved.secret();
    }

    /**
     * Saves the node's own token, for a consul-sync on the same machine. The token is empty if the cluster has none.
     */
    void keepToken(String token) throws IOException {
        if (!token.isEmpty()
                && !(Files.exists(tokenFile) && Files.readString(tokenFile).equals(token))) {
            Disk.replaceDurably(tokenFile, token.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    /** A damaged identity is not replaced unasked: as a new node, this agent would disown its running tasks. */
    private static Saved loadOrMake(Path file) throws IOException {
        if (!Files.exists(file)) {
            Disk.replaceDurably(file, Json.bytes(new Saved(NodeId.random(RANDOM), randomToken())));
        }
        try {
            Saved saved = Json.read(Files.readAllBytes(file), Saved.class);
            return new Saved(Objects.requireNonNull(saved.id()), Objects.requireNonNull(saved.secret()));
        } catch (RuntimeException e) {
            throw new IOException(file + " is damaged: restore it, or delete it to join as a new node", e);
        }
    }
}
