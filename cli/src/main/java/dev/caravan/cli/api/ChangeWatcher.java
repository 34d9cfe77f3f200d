package dev.caravan.cli.api;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.cli.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A change watcher holds blocking queries open on some paths, and wakes its owner when any of them has news. */
public final class ChangeWatcher implements AutoCloseable {
    private static final Duration MAX_OUTAGE = Duration.ofMinutes(2);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final ApiClient api;
    private final Terminal terminal;
    private final Semaphore news = new Semaphore(0);
    private final List<Thread> watchers = new ArrayList<>();

    public ChangeWatcher(ApiClient api, Terminal terminal) {
        this.api = api;
        this.terminal = terminal;
    }

    /** The first answer counts as news, so no change can fall between the owner's read and the start of the watch. */
    public void watch(String path) {
        watchers.add(Thread.ofVirtual().start(() -> follow(path)));
    }

    /** Returns false if the time passed without news. */
    public boolean await(Duration limit) throws InterruptedException {
        boolean woken = news.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS);
        news.drainPermits();
        return woken;
    }

    /** Reads through a restart of the API. The work that is being followed goes on without it. */
    public <T> T read(Supplier<T> reading) throws InterruptedException {
        long start = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                return reading.get();
            } catch (RequestFailure failure) {
                if (!failure.isTransient() || System.nanoTime() - start > MAX_OUTAGE.toNanos()) {
                    throw failure;
                }
                if (first) {
                    terminal.warning(
                            failure.getMessage() + " Trying again for " + MAX_OUTAGE.toMinutes() + " minutes.");
                }
                Thread.sleep(RETRY);
            }
        }
    }

    @Override
    public void close() {
        watchers.forEach(Thread::interrupt);
    }

    private void follow(String path) {
        try {
            String index = "0";
            while (true) {
                String next = ask(path, index);
                if (next.equals("0") || !next.equals(index)) {
                    news.release();
                }
                if (next.equals("0")) {
                    Thread.sleep(RETRY);
                }
                index = next;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns the index to wait on next, or "0" after a failure, which the owner will meet in its own read. */
    private String ask(String path, String index) {
        try {
            return api.get(path + "?wait=60s&index=" + HttpEndpoint.escape(index))
                    .header("X-Nomad-Index")
                    .orElse("0");
        } catch (CommandFailure _) {
            return "0";
        }
    }
}
