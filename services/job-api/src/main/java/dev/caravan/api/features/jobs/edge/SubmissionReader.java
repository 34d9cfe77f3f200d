package dev.caravan.api.features.jobs.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.jobs.JobFile;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.limits.FairQueue;
import dev.caravan.jobspec.JobContext;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This reader parses the jobs in requests, without letting a costly one hold up an event loop. */
@Singleton
public class SubmissionReader {
    private static final int SMALL = 32 * 1024;

    /** A short file can take much time and memory to evaluate, so only this many are read at once. */
    private static final int FILES_AT_ONCE = 2;

    /** A job, and the request's other members. A job file has none. */
    public record Read(Body request, Submission submission) {
        public boolean isFile() {
            return request.json().isEmpty();
        }
    }

    private final String region;
    private final ExecutorService threads = Executors.newFixedThreadPool(
            FILES_AT_ONCE, Thread.ofPlatform().name("job-files-", 0).daemon().factory());
    private final FairQueue files = new FairQueue(FILES_AT_ONCE, threads);

    SubmissionReader(JobApiConfig settings) {
        this.region = settings.region();
    }

    /** The body is a request that holds {@code Job}, or a job file. Fails unless the caller may submit that job. */
    public Uni<Read> read(Query query, byte @Nullable [] given) {
        return parse(query, given).invoke(read -> query.admit(read.submission().job()));
    }

    private Uni<Read> parse(Query query, byte @Nullable [] given) {
        byte[] body = given == null ? new byte[0] : given;
        var context = new JobContext(region, query.namedNamespace());
        List<String> vars = query.request().params().getAll("var");
        Uni<Read> asFile = evaluating(query, () -> new Read(Body.parse(null), JobFile.submission(body, vars, context)));
        if (JobFile.isNotJson(body)) {
            return asFile;
        }
        Uni<Read> read = Uni.createFrom().deferred(() -> {
            Body request = Body.parse(body);
            return JobFile.isFile(request)
                    ? asFile
                    : Uni.createFrom().item(new Read(request, Submission.read(request, context)));
        });
        // For a small body, changing threads would cost more than the work does.
        return body.length < SMALL ? read : read.runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }

    /** Runs work that evaluates a job file. Callers take turns, and one that has left loses its own. */
    <T> Uni<T> evaluating(Query query, Supplier<T> work) {
        return Uni.createFrom()
                .completionStage(() -> files.submit(
                        query.callerKey(), "", new Object(), () -> CompletableFuture.completedFuture(work.get())));
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
