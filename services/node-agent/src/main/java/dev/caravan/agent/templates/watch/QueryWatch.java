package dev.caravan.agent.templates.watch;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Reply;
import dev.caravan.template.query.QueryAnswer;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A query watch follows one query on a thread of its own, for all its listeners. Listeners must not block.
 *
 * <p>It never goes back to older data. An index falls when a server lags, but also when the store has been restored or
 * emptied, so the source's leader decides which it is.
 */
final class QueryWatch {
    /** Something that changes all the time is read no oftener than this. */
    private static final Duration GAP = Duration.ofMillis(100);

    private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);
    private static final Duration WITHOUT_INDEX = Duration.ofSeconds(30);

    /** A first answer has no index to be held against, so it must come from a server that is in touch. */
    private static final Duration IN_TOUCH = Duration.ofSeconds(2);

    /** An election is over well within this time, and is no news to a task. */
    private static final Duration LONGEST_ELECTION = Duration.ofSeconds(30);

    private static final Duration WHILE_IN_DOUBT = Duration.ofSeconds(5);

    private final Map<Consumer<WatchUpdate>, QueryOwner> listeners = new LinkedHashMap<>();
    private final ReentrantLock catchingUp = new ReentrantLock();
    private final QuerySource source;
    private final BackgroundThread thread = new BackgroundThread();
    private @Nullable WatchUpdate latest;
    private QueryAnswer answer = QueryAnswer.ABSENT;
    private long latestIndex;
    private boolean wasCurrent;
    private volatile long currentAsOf = System.nanoTime();

    QueryWatch(QuerySource source) {
        this.source = source;
    }

    synchronized void add(QueryOwner owner, Consumer<WatchUpdate> listener) {
        listeners.put(listener, owner);
        thread.start("template-watch", this::run);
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
                offer(source.read(owners()));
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

    private synchronized boolean isInDoubt() {
        return latest instanceof WatchUpdate.Doubtful;
    }

    private synchronized List<QueryOwner> owners() {
        return List.copyOf(listeners.values());
    }

    private void run() throws InterruptedException {
        Optional<Position> last = Optional.empty();
        for (int failures = 0; ; ) {
            try {
                last = follow(last);
                failures = 0;
            } catch (IOException | IllegalArgumentException e) {
                last = Optional.empty();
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

    /** Reads once, and returns the position to wait on next, if a wait is of use. */
    private Optional<Position> follow(Optional<Position> last) throws IOException, InterruptedException {
        long started = System.nanoTime();
        Position position = take(last.isPresent() ? source.next(last.get(), owners()) : source.read(owners()));
        if (position.index() == 0 || isInDoubt()) {
            Thread.sleep(position.index() == 0 ? WITHOUT_INDEX : WHILE_IN_DOUBT);
            return Optional.empty();
        }
        Thread.sleep(GAP.minusNanos(System.nanoTime() - started));
        return Optional.of(position);
    }

    private Position take(Reply reply) throws IOException, InterruptedException {
        if (offer(reply)) {
            return reply.position();
        }
        // The lock keeps a catch-up from bringing something newer meanwhile, which this would undo.
        catchingUp.lockInterruptibly();
        try {
            Reply newest = source.readNewest(owners());
            accept(newest, newest.index());
            return newest.position();
        } finally {
            catchingUp.unlock();
        }
    }

    /** Returns false, and changes nothing, if the reply might take the listeners back to older data. */
    private synchronized boolean offer(Reply reply) {
        if (reply.index() < latestIndex && !reply.answer().equals(answer)) {
            return false;
        }
        accept(reply, Math.max(latestIndex, reply.index()));
        return true;
    }

    private synchronized void accept(Reply reply, long index) {
        latestIndex = index;
        // The listeners hold the one that they were given, and a second copy would be paid for by nobody.
        answer = reply.answer().equals(answer) ? answer : reply.answer();
        boolean current = reply.sinceLeader().compareTo(wasCurrent ? LONGEST_ELECTION : IN_TOUCH) <= 0;
        wasCurrent |= current;
        publish(current ? new WatchUpdate.Fresh(answer) : new WatchUpdate.Doubtful(answer));
    }

    private synchronized void publish(WatchUpdate update) {
        if (!update.equals(latest)) {
            latest = update;
            listeners.keySet().forEach(listener -> listener.accept(update));
        }
    }
}
