package dev.caravan.agent.alloc.store;

import dev.caravan.agent.files.Disk;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The specification cache fetches each job specification once, and keeps it on disk so that adoption needs no job-api.
 */
public final class SpecCache {
    public interface Source {
        Job spec(SpecHash hash) throws IOException, InterruptedException;
    }

    private static final System.Logger LOG = System.getLogger(SpecCache.class.getName());
    private static final Duration RETRY = Duration.ofMillis(500);

    private final Path folder;
    private final Source source;
    private final Map<SpecHash, CompletableFuture<Job>> known = new ConcurrentHashMap<>();

    public SpecCache(Path folder, Source source) throws IOException {
        this.folder = Disk.folder(folder, 0700);
        this.source = source;
    }

    /** Waits while job-api is away, and fails only if job-api has no such specification. */
    public synchronized CompletableFuture<Job> get(SpecHash hash) {
        return known.computeIfAbsent(hash, _ -> {
            var job = new CompletableFuture<Job>();
            Thread.startVirtualThread(() -> load(hash, job));
            return job;
        });
    }

    /** @param wanted asked while no new specification can be requested, so that none is dropped as it arrives */
    public synchronized void keepOnly(Supplier<Set<SpecHash>> wanted) throws IOException {
        Set<SpecHash> kept = wanted.get();
        known.entrySet().removeIf(each -> each.getValue().isDone() && !kept.contains(each.getKey()));
        // The pattern also matches the temporary files that a killed agent left.
        for (Path file : Disk.list(folder, "*.json*")) {
            var hash = new SpecHash(file.getFileName().toString().replaceFirst("\\..*", ""));
            if (!kept.contains(hash) && !known.containsKey(hash)) {
                Files.deleteIfExists(file);
            }
        }
    }

    private void load(SpecHash hash, CompletableFuture<Job> job) {
        Path file = folder.resolve(hash + ".json");
        try {
            job.complete(Json.read(Files.readAllBytes(file), Job.class));
        } catch (IOException | UncheckedIOException absentOrDamaged) {
            try {
                Job fetched = fetch(hash);
                Disk.replace(file, Json.bytes(fetched));
                job.complete(fetched);
            } catch (IOException | InterruptedException | RuntimeException e) {
                known.remove(hash);
                job.completeExceptionally(e);
            }
        }
    }

    private Job fetch(SpecHash hash) throws IOException, InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                return source.spec(hash);
            } catch (IOException e) {
                if (e instanceof JobApiClient.Refused refused && refused.status() == 404) {
                    throw e;
                }
                if (first) {
                    LOG.log(Level.WARNING, "Cannot fetch a job from job-api, and will keep trying: {0}", e.toString());
                }
                Thread.sleep(RETRY);
            }
        }
    }
}
