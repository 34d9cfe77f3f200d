package dev.caravan.api.store.edge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.caravan.api.store.Blob;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.stream.Stream;

/** This class reads specifications and submitted files by their hash. They never change, so a cached one is never wrong. */
@Singleton
public class Blobs {
    private static final long CACHE_BYTES = 8 << 20;

    private final Database database;
    private final Cache<SpecHash, byte[]> cache = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<SpecHash, byte[]>weigher((_, content) -> content.length)
            .executor(Runnable::run)
            .build();

    Blobs(Database database) {
        this.database = database;
    }

    public Uni<byte[]> get(SpecHash hash) {
        byte[] cached = cache.getIfPresent(hash);
        if (cached != null) {
            return Uni.createFrom().item(cached);
        }
        return database.query(session -> session.get(BlobRow.class, hash.value()))
                .onItem()
                .ifNull()
                .failWith(() -> Refusal.notFound("specification"))
                .map(row -> row.content)
                .invoke(content -> cache.put(hash, content));
    }

    public Uni<Job> spec(SpecHash hash) {
        return get(hash).map(json -> Json.read(json, Job.class));
    }

    /** They are read one at a time, so that a long list does not take every connection. */
    public Uni<Map<SpecHash, Job>> specs(Stream<SpecHash> hashes) {
        return Multi.createFrom()
                .iterable(hashes.distinct().toList())
                .onItem()
                .transformToUniAndConcatenate(hash -> spec(hash).map(job -> Map.entry(hash, job)))
                .collect()
                .asMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** An agent is about to ask for what was just committed. */
    void remember(Blob blob) {
        cache.put(blob.hash(), blob.content());
    }
}
