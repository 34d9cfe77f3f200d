package dev.caravan.agent.templates.watch;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.PollRound.Waiter;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * The index poller follows, on one connection, all the queries to a Consul datacenter that have none of their own. A
 * quiet Consul is asked three questions a round for all of them. Its thread runs only while there are such queries.
 */
final class IndexPoller {
    private static final Duration SHORTEST_REST = Duration.ofMillis(250);
    private static final Duration LONGEST_REST = Duration.ofSeconds(2);

    /** This keeps a node to some 200 requests a second, however much changes. */
    private static final Duration REST_PER_REQUEST = Duration.ofMillis(5);

    /** No index shows that a token has lost or gained a right, so each watch reads for itself about this often. */
    private static final Duration READ_ANYWAY = Duration.ofSeconds(60);

    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private final PollRound.IndexReader reader;
    private boolean running;

    IndexPoller(PollRound.IndexReader reader) {
        this.reader = reader;
    }

    void awaitChange(ChangeProbes probes, String token, Position position, List<QueryOwner> owners)
            throws InterruptedException {
        var waiter = new Waiter(probes, token, position, owners);
        add(waiter);
        try {
            long most = READ_ANYWAY.toMillis();
            var _ = waiter.changed.await(
                    ThreadLocalRandom.current().nextLong(most * 3 / 4, most), TimeUnit.MILLISECONDS);
        } finally {
            remove(waiter);
        }
    }

    private synchronized void add(Waiter waiter) {
        waiters.add(waiter);
        if (!running) {
            running = true;
            BackgroundThread.spawn("template-poller", this::run);
        }
    }

    private synchronized void remove(Waiter waiter) {
        waiters.remove(waiter);
    }

    /** The thread ends when this is empty. */
    private synchronized List<Waiter> due() {
        running = !waiters.isEmpty();
        return List.copyOf(waiters);
    }

    private synchronized void moveToTheBack(List<Waiter> checked) {
        for (Waiter waiter : checked) {
            if (waiters.remove(waiter)) {
                waiters.add(waiter);
            }
        }
    }

    private void run() throws InterruptedException {
        Thread.sleep(SHORTEST_REST);
        for (List<Waiter> due = due(); !due.isEmpty(); due = due()) {
            var round = new PollRound(reader);
            try {
                moveToTheBack(round.run(due));
            } catch (IOException _) {
                // Each watch then asks for itself, and reports what it meets.
                due.forEach(waiter -> waiter.changed.countDown());
            }
            Thread.sleep(Math.clamp(
                    REST_PER_REQUEST.toMillis() * round.requests(), SHORTEST_REST.toMillis(), LONGEST_REST.toMillis()));
        }
    }
}
