package dev.caravan.agent.templates.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Connection shares limit how many requests one task, one job and the whole node have open on a server. Only a task's
 * share of its requests can queue for its job's, and likewise for the node's, so tasks and jobs take turns.
 *
 * <p>A request runs to its end even if its caller is interrupted, and counts until then. Consul goes on counting a
 * connection that its client has closed, until it has the answer ready.
 */
final class ConnectionShares {
    interface Request<T> {
        T send() throws IOException, InterruptedException;
    }

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Object NODE = new Object();

    private final String server;
    private final KeyedPermits tasks;
    private final KeyedPermits jobs;
    private final KeyedPermits node;
    private volatile long answeredAt = System.nanoTime();

    ConnectionShares(String server, int perTask, int perJob, int perNode) {
        this.server = server;
        tasks = new KeyedPermits(perTask);
        jobs = new KeyedPermits(perJob);
        node = new KeyedPermits(perNode);
    }

    /** Waits for a turn, for as long as the server answers anybody. Of several owners the least busy one pays. */
    <T> T send(List<QueryOwner> owners, Request<T> request) throws IOException, InterruptedException {
        while (true) {
            Optional<T> answer = trySend(owners, PATIENCE, request);
            if (answer.isPresent()) {
                return answer.get();
            }
            if (System.nanoTime() - answeredAt > PATIENCE.toNanos()) {
                throw new IOException(server + " does not answer");
            }
        }
    }

    /** Returns empty if there is no room for the request now. */
    <T> Optional<T> sendIfFree(List<QueryOwner> owners, Request<T> request) throws IOException, InterruptedException {
        return trySend(owners, Duration.ZERO, request);
    }

    private <T> Optional<T> trySend(List<QueryOwner> owners, Duration patience, Request<T> request)
            throws IOException, InterruptedException {
        // A watch has no owner once it has been stopped.
        QueryOwner owner = owners.stream()
                .min(Comparator.comparingInt(it -> tasks.users(it.task())))
                .orElseThrow(InterruptedException::new);
        var held = new ArrayList<Runnable>();
        boolean admitted = false;
        try {
            admitted = take(tasks, owner.task(), patience, held)
                    && take(jobs, owner.job(), patience, held)
                    && take(node, NODE, patience, held);
        } finally {
            if (!admitted) {
                held.forEach(Runnable::run);
            }
        }
        return admitted ? Optional.of(runToItsEnd(request, held)) : Optional.empty();
    }

    private static boolean take(KeyedPermits permits, Object key, Duration patience, List<Runnable> held)
            throws InterruptedException {
        return permits.tryAcquire(key, patience) && held.add(() -> permits.release(key));
    }

    private <T> T runToItsEnd(Request<T> request, List<Runnable> held) throws IOException, InterruptedException {
        var exchange = new FutureTask<>(() -> {
            try {
                T answer = request.send();
                answeredAt = System.nanoTime();
                return answer;
            } finally {
                held.forEach(Runnable::run);
            }
        });
        Thread.startVirtualThread(exchange);
        try {
            return exchange.get();
        } catch (ExecutionException e) {
            // Any other failure may quote the token.
            throw e.getCause() instanceof IOException known
                    ? known
                    : new IOException("a token or a header is malformed");
        }
    }
}
