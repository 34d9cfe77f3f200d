package dev.caravan.agent.templates.watch;

import dev.caravan.agent.background.BackgroundThread;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query watch follows one query on a thread of its own, for all its listeners. Listeners must not block. */
final class QueryWatch {
    /** A pacer tells a watch that may not block when to read again. */
    interface Pacer {
        void awaitNextRead() throws InterruptedException;
    }

    /** Something that changes all the time is read no oftener than this. */
    private static final Duration GAP = Duration.ofMillis(100);

    private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);
    private static final Duration WITHOUT_INDEX = Duration.ofSeconds(30);

    private final List<Consumer<WatchUpdate>> listeners = new ArrayList<>();
    private final ReentrantLock catchingUp = new ReentrantLock();
    private final BlockingQueryClient server;
    private final String target;
    private final BlockingQueryClient.Credential credential;
    private final Pacer pacer;
    private final BackgroundThread thread = new BackgroundThread();
    private @Nullable WatchUpdate latest;
    private long latestIndex;
    private volatile long currentAsOf = System.nanoTime();

    QueryWatch(BlockingQueryClient server, String target, BlockingQueryClient.Credential credential, Pacer pacer) {
        this.server = server;
        this.target = target;
        this.credential = credential;
        this.pacer = pacer;
    }

    synchronized void add(Consumer<WatchUpdate> listener) {
        thread.start("template-watch", this::run);
        listeners.add(listener);
        if (latest != null) {
            listener.accept(latest);
        }
    }

    /** Returns whether that was the last listener, which ends the watch. */
    synchronized boolean remove(Consumer<WatchUpdate> listener) {
        listeners.remove(listener);
        if (listeners.isEmpty()) {
            stop();
        }
        return listeners.isEmpty();
    }

    void stop() {
        thread.stop();
    }

    /** One read serves all who ask at about the same time. */
    void catchUp(long nanoTime) throws InterruptedException {
        catchingUp.lockInterruptibly();
        try {
            if (currentAsOf - nanoTime < 0 && canBlock()) {
                long started = System.nanoTime();
                publish(server.read(target, credential), false);
                currentAsOf = started;
            }
        } catch (IOException e) {
            // The watch's own thread will meet the failure too, and report it.
            currentAsOf = System.nanoTime();
        } finally {
            catchingUp.unlock();
        }
    }

    private synchronized boolean canBlock() {
        return latest instanceof WatchUpdate.Fresh && latestIndex > 0;
    }

    private void run() throws InterruptedException {
        long index = 0;
        for (int failures = 0; ; ) {
            try {
                index = follow(index);
                failures = 0;
            } catch (IOException | IllegalArgumentException e) {
                index = 0;
                // One failure is most often a connection that the server had closed.
                if (++failures > 1) {
                    publish(new WatchUpdate.Unavailable(
                            e instanceof IOException
                                    ? String.valueOf(e.getMessage())
                                    : "a token or a header is malformed"));
                }
                long most = Math.min(LONGEST_RETRY.toMillis(), GAP.toMillis() << Math.min(failures, 8));
                Thread.sleep(ThreadLocalRandom.current().nextLong(most / 2, most));
            }
        }
    }

    /** Reads once, and returns the index to wait on next. */
    private long follow(long index) throws IOException, InterruptedException {
        long started = System.nanoTime();
        BlockingQueryClient.Reply reply = index == 0 ? server.read(target, credential) : next(index);
        // An index goes back when the server has been restored or emptied.
        publish(reply, index == 0 || reply.index() < index);
        Thread.sleep(reply.index() == 0 ? WITHOUT_INDEX : GAP.minusNanos(System.nanoTime() - started));
        return reply.index();
    }

    private BlockingQueryClient.Reply next(long index) throws IOException, InterruptedException {
        if (!server.blockingPermits().tryAcquire()) {
            pacer.awaitNextRead();
            return server.read(target, credential);
        }
        try {
            return server.await(target, credential, index);
        } finally {
            server.blockingPermits().release();
        }
    }

    private synchronized void publish(BlockingQueryClient.Reply reply, boolean anew) {
        if (anew || reply.index() >= latestIndex) {
            latestIndex = reply.index();
            publish(new WatchUpdate.Fresh(reply.answer()));
        }
    }

    private synchronized void publish(WatchUpdate update) {
        if (!update.equals(latest)) {
            latest = update;
            listeners.forEach(listener -> listener.accept(update));
        }
    }
}
