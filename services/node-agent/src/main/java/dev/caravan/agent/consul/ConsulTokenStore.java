package dev.caravan.agent.consul;

import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Stored;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * The token store keeps the tasks' Consul tokens in files, and logs each out once its task has ended. A file outlasts
 * its allocation until Consul has answered, so neither an outage nor a crash leaves a token behind.
 */
final class ConsulTokenStore {
    /** @param owner the allocation's folder: once that has gone, so has any use for the token */
    @Format("mesh-service-token")
    record SavedToken(String accessor, String secret, String owner) {
        @Override
        public String toString() {
            return "Consul token " + accessor;
        }
    }

    private static final System.Logger LOG = System.getLogger(ConsulTokenStore.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration ORPHAN_INTERVAL = Duration.ofMinutes(1);

    private final Semaphore released = new Semaphore(0);
    private final ConsulAgentClient consul;
    private final Path folder;

    /** @param folder one that only the agent can read */
    ConsulTokenStore(ConsulAgentClient consul, Path folder) {
        this.consul = consul;
        this.folder = folder;
    }

    Stored<SavedToken> load(AllocId allocation, String task, String identity) {
        return Stored.read(fileOf(allocation, task, identity), SavedToken.class);
    }

    void save(AllocId allocation, String task, String identity, SavedToken token) throws IOException {
        Disk.replaceDurably(fileOf(allocation, task, identity), Json.bytes(token));
    }

    /** Has a token logged out that no task will use. */
    void discard(SavedToken token) throws IOException {
        Disk.replaceDurably(newEndedFile(), Json.bytes(token));
        released.release();
    }

    void release(AllocId allocation, String task) {
        releaseFiles(allocation + "." + digest(task) + "*");
    }

    void release(AllocId allocation) {
        releaseFiles(allocation + ".*");
    }

    /** Logs released tokens out, until it is interrupted. */
    void keepSweeping() throws InterruptedException {
        for (Instant orphansDue = Instant.MIN; ; released.drainPermits()) {
            boolean done = false;
            try {
                if (Instant.now().isAfter(orphansDue)) {
                    releaseOrphans();
                    orphansDue = Instant.now().plus(ORPHAN_INTERVAL);
                }
                done = logOutReleased();
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "Cannot log Consul tokens out yet: {0}", e.toString());
            }
            var _ = released.tryAcquire((done ? ORPHAN_INTERVAL : RETRY).toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void releaseFiles(String glob) {
        try {
            for (Path file : Disk.list(folder, glob + ".token")) {
                markEnded(file);
                released.release();
            }
            for (Path file : Disk.list(folder, glob + ".damaged")) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "A Consul token stays until its allocation is collected: {0}", e.toString());
        }
    }

    private void releaseOrphans() throws IOException {
        for (Path file : Disk.list(folder, "*.token")) {
            if (read(file)
                    .filter(token -> Files.notExists(Path.of(token.owner())))
                    .isPresent()) {
                markEnded(file);
            }
        }
    }

    /** Returns whether all are gone. One that Consul refuses holds up no other. */
    private boolean logOutReleased() throws IOException, InterruptedException {
        boolean all = true;
        for (Path file : Disk.list(folder, "*.ended")) {
            try {
                Optional<SavedToken> token = read(file);
                if (token.isPresent()) {
                    logOut(token.get());
                }
                Files.deleteIfExists(file);
            } catch (ConsulAgentClient.Refused e) {
                all = false;
                LOG.log(Level.DEBUG, "Cannot log a Consul token out yet: {0}", e.getMessage());
            }
        }
        return all;
    }

    private void logOut(SavedToken token) throws IOException, InterruptedException {
        try {
            consul.logOut(token.secret());
        } catch (ConsulAgentClient.Refused e) {
            if (e.status() == 403 && !e.saysNotFound()) {
                delete(token);
            } else if (!e.saysNotFound()) {
                throw e;
            }
        }
    }

    /** A token from a folder of format 1 came from no login, so only {@code acl = "write"} can end it. */
    private void delete(SavedToken token) throws IOException, InterruptedException {
        try {
            consul.delete("/v1/acl/token/" + token.accessor());
        } catch (ConsulAgentClient.Refused e) {
            if (e.status() >= 500) {
                throw e;
            }
            LOG.log(
                    Level.WARNING,
                    "A task has ended whose Consul token this node may not delete. Run: consul acl token delete -id {0}",
                    token.accessor());
        }
    }

    private static Optional<SavedToken> read(Path file) {
        return Stored.read(file, SavedToken.class).value();
    }

    /** The end of a task and of its allocation can both come to one file. */
    private synchronized void markEnded(Path file) throws IOException {
        if (Files.exists(file)) {
            Files.move(file, newEndedFile(), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private Path newEndedFile() {
        return folder.resolve(UUID.randomUUID() + ".ended");
    }

    private Path fileOf(AllocId allocation, String task, String identity) {
        return folder.resolve(allocation + "." + digest(task) + "." + digest(identity) + ".token");
    }

    private static String digest(String name) {
        return Digest.ofValue(name).substring(0, 8);
    }
}
