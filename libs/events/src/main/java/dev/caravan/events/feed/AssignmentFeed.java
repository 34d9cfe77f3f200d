package dev.caravan.events.feed;

import dev.caravan.events.Topics;
import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.assignment.AssignmentsSnapshot;
import dev.caravan.events.assignment.Revisions;
import dev.caravan.events.trust.Seals;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An assignment feed follows the assignments of some nodes: a snapshot over HTTP, then the topic's records. It takes a
 * new snapshot only when a gap or a {@link RevisionCheck} shows a loss, since one of a large cluster takes seconds. Its
 * own virtual thread calls the listener.
 */
public final class AssignmentFeed implements AutoCloseable {
    /** An empty set of nodes stands for all. */
    public interface Source {
        AssignmentsSnapshot assignments(Set<NodeId> nodes) throws IOException, InterruptedException;

        Revisions revisions(Set<NodeId> nodes) throws IOException, InterruptedException;

        /** Whether job-api has said that the cluster's format level is above this process's. */
        default boolean isTooOld() {
            return false;
        }

        /** Whether job-api has said that the node for which this process speaks was revoked. */
        default boolean isRevoked() {
            return false;
        }

        /** What tells job-api's records from forged ones. */
        default Seals seals() {
            return Seals.NONE;
        }

        /** Takes the receipt of an update from job-api, before the listener hears of that. */
        default void delivered(String receipt) {}
    }

    @SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
    private record Delivery(@Nullable String key, byte[] value) {}

    record Tick(long index) {}

    /** The records that may wait to be applied. */
    static final int BACKLOG = 2000;

    private static final System.Logger LOG = System.getLogger(AssignmentFeed.class.getName());
    private static final Duration RETRY = Duration.ofMillis(500);

    /** job-api ticks every second. After a longer silence Kafka may have lost records, or been emptied. */
    private static final Duration SILENCE = Duration.ofMillis(2500);

    private final Set<NodeId> nodes;
    private final Source source;
    private final AssignmentListener listener;
    private final LongSupplier clock;
    private final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    private final Thread thread = Thread.ofVirtual().name("assignments").unstarted(this::run);
    private volatile CompletableFuture<Void> room = CompletableFuture.completedFuture(null);
    private @Nullable AssignmentTail tail;

    /** @param nodes those to follow; empty for all */
    public AssignmentFeed(Set<NodeId> nodes, Source source, AssignmentListener listener) {
        this(nodes, source, listener, System::nanoTime);
    }

    AssignmentFeed(Set<NodeId> nodes, Source source, AssignmentListener listener, LongSupplier clock) {
        this.clock = clock;
        this.nodes = Set.copyOf(nodes);
        this.source = source;
        this.listener = listener;
    }

    public void start() {
        thread.start();
    }

    /** Takes every record of the topic, ticks included, from one thread at a time. It never blocks or throws. */
    public void deliver(@Nullable String key, byte @Nullable [] value) {
        if (key == null || nodes.isEmpty() || nodes.contains(new NodeId(key))) {
            deliveries.add(new Delivery(key, value == null ? new byte[0] : value));
        }
    }

    /** Deliver no more until this completes, so that a backlog stays in Kafka. */
    public CompletionStage<Void> room() {
        if (deliveries.size() >= BACKLOG && room.isDone()) {
            room = new CompletableFuture<>();
        }
        return room;
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            boolean heard = false;
            RevisionCheck check = resync();
            while (true) {
                Delivery next = deliveries.poll(SILENCE.toMillis(), TimeUnit.MILLISECONDS);
                if (deliveries.size() < BACKLOG / 2) {
                    room.complete(null);
                }
                // The first record proves that the tail is live; only a comparison made after that leaves no hole.
                boolean resumed = next != null && !heard;
                heard = next != null;
                if ((next != null && !apply(next, check)) || !passes(check, resumed)) {
                    check = resync();
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean apply(Delivery delivery, RevisionCheck check) {
        if (delivery.key() == null) {
            tick(delivery.value(), check);
            return true;
        }
        try {
            var update = source.seals().read(Topics.ASSIGNMENTS, delivery.value(), AssignmentUpdate.class);
            source.delivered(update.receipt());
            return tail != null && update.nodeId().value().equals(delivery.key()) && tail.offer(update);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "A record of assignments could not be applied; fetching them anew", e);
            tail = null;
            return false;
        }
    }

    /** A node has no key for a tick's seal, and needs none: a forged one can only change when a check ends. */
    private void tick(byte[] record, RevisionCheck check) {
        try {
            check.ticked(Json.read(record, Tick.class).index(), clock.getAsLong());
        } catch (UncheckedIOException e) {
            LOG.log(Level.DEBUG, "Skipped an unreadable tick", e);
        }
    }

    private boolean passes(RevisionCheck check, boolean dueNow) throws InterruptedException {
        AssignmentTail current = tail;
        if (current == null) {
            return false;
        }
        try {
            if ((dueNow || check.isDue(clock.getAsLong()))
                    && !check.begin(current.revisions(), source.revisions(nodes), clock.getAsLong())) {
                return false;
            }
        } catch (IOException | RuntimeException resyncWillSaySo) {
            return false;
        }
        Revisions owed = check.overdue(clock.getAsLong());
        return owed == null || current.revisions().reach(owed);
    }

    /** Tries until the view is current. */
    private RevisionCheck resync() throws InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                if (tail == null || !tail.revisions().equals(source.revisions(nodes))) {
                    if (tail != null && first) {
                        LOG.log(Level.INFO, "Kafka has not brought all that job-api holds; fetching assignments anew");
                    }
                    tail = new AssignmentTail(source.assignments(nodes), listener);
                }
                return new RevisionCheck(clock.getAsLong());
            } catch (IOException | RuntimeException e) {
                if (source.isTooOld()) {
                    listener.tooOld(String.valueOf(e.getMessage()));
                }
                if (source.isRevoked()) {
                    listener.revoked();
                }
                if (first) {
                    LOG.log(Level.WARNING, "Cannot fetch assignments from job-api, and will keep trying: " + e);
                }
                Thread.sleep(RETRY);
            }
        }
    }
}
