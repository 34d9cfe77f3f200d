package dev.caravan.agent.report;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The report schedule decides when each allocation's status may be sent. Times are nanoseconds from 0, and the class
 * is not thread-safe.
 *
 * <p>An allocation's end, and the news of one that has been quiet, draw on a rate of the node's that busy allocations
 * cannot use up. Everything else waits its turn at a lower rate.
 */
final class ReportSchedule<S> {
    static final long NEVER = Long.MAX_VALUE;

    private static final int KIB = 1024;

    /** A status costs a commit however small it is. */
    private static final int LEAST_COST = 4 * KIB;

    private static final int MOST_DOUBLINGS = 3;

    private static final class Sender {
        final ByteRate rate = new ByteRate(32 * KIB, 128 * KIB);
        /** Sixteen small reports in a row count as quiet, and then one every four seconds. */
        final ByteRate quiet = new ByteRate(KIB, 64 * KIB);

        long due = NEVER;
        boolean hasNews;
        boolean hasEnded;
        boolean endSent;
        long sentRevision = -1;
        int resends;

        boolean owesEnd() {
            return hasEnded && !endSent;
        }
    }

    /** A turn is the right to send one status. */
    record Turn<S>(S source, boolean prompt, boolean end) {}

    private final Map<S, Sender> senders = new HashMap<>();
    private final ByteRate promptRate = new ByteRate(1024 * KIB, 4096 * KIB);
    private final ByteRate busyRate = new ByteRate(256 * KIB, 1024 * KIB);
    private final long resend;

    ReportSchedule(Duration resend) {
        this.resend = resend.toNanos();
    }

    /** Returns whether the status may now be due sooner than it was. */
    boolean request(S source, long at, boolean ended) {
        Sender sender = senders.computeIfAbsent(source, _ -> new Sender());
        boolean sooner = at < sender.due || !sender.hasNews || ended;
        sender.due = Math.min(sender.due, at);
        sender.hasNews = true;
        sender.hasEnded |= ended;
        return sooner;
    }

    /** Returns when {@link #take} will next give a turn, or {@link #NEVER}. */
    long nextTurnAt(long now) {
        senders.values().removeIf(it -> it.due == NEVER && it.quiet.isUnused(now) && it.rate.isUnused(now));
        return senders.values().stream()
                .mapToLong(it -> Math.min(promptAt(it), busyAt(it)))
                .min()
                .orElse(NEVER);
    }

    /** Takes the turn that has waited longest. Unless {@link #sent} follows, that source is not due again by itself. */
    Optional<Turn<S>> take(long now) {
        return senders.entrySet().stream()
                .filter(it -> Math.min(promptAt(it.getValue()), busyAt(it.getValue())) <= now)
                .min(Comparator.comparingLong(it -> it.getValue().due))
                .map(it -> {
                    Sender sender = it.getValue();
                    var turn = new Turn<>(it.getKey(), promptAt(sender) <= now, sender.owesEnd());
                    sender.due = NEVER;
                    sender.hasNews = false;
                    return turn;
                });
    }

    /** Pays for a status, and makes it due again in case it is lost. Each resend waits twice as long as the last. */
    void sent(Turn<S> turn, long revision, int bytes, long now) {
        Sender sender = senders.computeIfAbsent(turn.source(), _ -> new Sender());
        int cost = Math.max(bytes, LEAST_COST);
        sender.rate.spend(cost, now);
        if (turn.prompt()) {
            sender.quiet.spend(cost, now);
        }
        (turn.prompt() ? promptRate : busyRate).spend(bytes, now);
        sender.endSent |= turn.end();
        sender.resends = revision == sender.sentRevision ? Math.min(sender.resends + 1, MOST_DOUBLINGS) : 0;
        sender.sentRevision = revision;
        sender.due = Math.min(sender.due, now + (resend << sender.resends));
    }

    private long promptAt(Sender sender) {
        long own =
                sender.owesEnd() ? 0 : sender.hasNews ? Math.max(sender.quiet.openAt(), sender.rate.openAt()) : NEVER;
        return Math.max(Math.max(sender.due, own), promptRate.openAt());
    }

    private long busyAt(Sender sender) {
        return Math.max(Math.max(sender.due, sender.rate.openAt()), busyRate.openAt());
    }
}
