package dev.caravan.agent.alloc.store;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.caravan.agent.budget.JobShares;
import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.files.Disk;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * The specification cache fetches each job specification once, and keeps it on disk so that adoption needs no job-api.
 * It refuses one that would take more than its job's share of the heap.
 */
public final class SpecCache {
    public interface Source {
        InputStream json(SpecHash hash) throws IOException, InterruptedException;
    }

    private record Entry(JobKey owner, CompletableFuture<Job> job) {}

    private interface Parser {
        Job parse(byte[] json) throws OverBudget;
    }

    private static final System.Logger LOG = System.getLogger(SpecCache.class.getName());
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final int SMALL_BYTES = 32 * 1024;

    /** A parsed value takes about this much heap beside its text. */
    private static final int BYTES_A_VALUE = 64;

    private final Path folder;
    private final Source source;
    private final Map<SpecHash, Entry> known = new ConcurrentHashMap<>();
    private final JobShares shares = new JobShares(64 << 20, "specifications");
    private final Set<Entry> charged = ConcurrentHashMap.newKeySet();
    private final Semaphore largeRead = new Semaphore(1, true);
    private volatile Supplier<Set<SpecHash>> wanted = known::keySet;

    public SpecCache(Path folder, Source source) throws IOException {
        this.folder = Disk.folder(folder, 0700);
        this.source = source;
    }

    /** Waits while job-api is away. It fails if job-api has no such specification, or with {@link OverBudget}. */
    public synchronized CompletableFuture<Job> get(JobKey owner, SpecHash hash) {
        return known.computeIfAbsent(hash, _ -> {
                    var entry = new Entry(owner, new CompletableFuture<>());
                    Thread.startVirtualThread(() -> load(hash, entry));
                    return entry;
                })
                .job();
    }

    /** @param wanted asked now, and again when room is short */
    public void keepOnly(Supplier<Set<SpecHash>> wanted) throws IOException {
        this.wanted = wanted;
        prune();
    }

    /** No specification can be requested meanwhile, so none is dropped as it arrives. A refused one may be tried again. */
    private synchronized void prune() throws IOException {
        Set<SpecHash> kept = wanted.get();
        known.forEach((hash, entry) -> {
            if (entry.job().isCompletedExceptionally() || (entry.job().isDone() && !kept.contains(hash))) {
                forget(hash, entry);
            }
        });
        // The pattern also matches the temporary files that a killed agent left.
        for (Path file : Disk.list(folder, "*.json*")) {
            var hash = new SpecHash(file.getFileName().toString().replaceFirst("\\..*", ""));
            if (!kept.contains(hash) && !known.containsKey(hash)) {
                Files.deleteIfExists(file);
            }
        }
    }

    private void forget(SpecHash hash, Entry entry) {
        known.remove(hash, entry);
        if (charged.remove(entry)) {
            shares.remove(entry.owner(), entry);
        }
    }

    private void load(SpecHash hash, Entry entry) {
        Path file = folder.resolve(hash + ".json");
        try {
            try {
                entry.job().complete(read(Files.newInputStream(file), json -> adopt(entry, json)));
            } catch (IOException | UncheckedIOException absentOrDamaged) {
                entry.job().complete(fetch(hash, json -> admit(entry, json, file)));
                // No start waits for this: a specification that a power cut has lost is fetched again.
                Disk.sync(file);
                Disk.sync(folder);
            }
        } catch (OverBudget e) {
            entry.job().completeExceptionally(e);
        } catch (IOException | InterruptedException | RuntimeException e) {
            forget(hash, entry);
            entry.job().completeExceptionally(e);
        }
    }

    /** What is on disk was admitted before, and its tasks may be running. */
    private Job adopt(Entry entry, byte[] json) {
        Job job = Json.read(json, Job.class);
        shares.adopt(entry.owner(), entry, weight(json));
        charged.add(entry);
        return job;
    }

    private Job admit(Entry entry, byte[] json, Path file) throws OverBudget {
        try {
            try {
                shares.replace(entry.owner(), null, 0, entry, weight(json));
            } catch (OverBudget beforePruning) {
                prune();
                shares.replace(entry.owner(), null, 0, entry, weight(json));
            }
            charged.add(entry);
            Job job = Json.read(json, Job.class);
            Disk.replace(file, json);
            return job;
        } catch (IOException disk) {
            throw new UncheckedIOException(disk);
        }
    }

    private Job fetch(SpecHash hash, Parser parser) throws IOException, InterruptedException, OverBudget {
        for (boolean first = true; ; first = false) {
            try {
                return read(source.json(hash), parser);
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

    /** Only one large specification is read at a time. */
    private Job read(InputStream json, Parser parser) throws IOException, InterruptedException, OverBudget {
        try (json) {
            byte[] start = json.readNBytes(SMALL_BYTES);
            if (start.length < SMALL_BYTES) {
                return parser.parse(start);
            }
            largeRead.acquire();
            try {
                return parser.parse(new SequenceInputStream(new ByteArrayInputStream(start), json).readAllBytes());
            } finally {
                largeRead.release();
            }
        }
    }

    private static long weight(byte[] json) {
        long values = 0;
        try (JsonParser tokens = Json.MAPPER.createParser(json)) {
            for (JsonToken token = tokens.nextToken(); token != null; token = tokens.nextToken()) {
                values += token.isScalarValue() || token.isStructStart() ? 1 : 0;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return json.length + BYTES_A_VALUE * values;
    }
}
