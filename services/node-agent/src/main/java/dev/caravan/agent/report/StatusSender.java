package dev.caravan.agent.report;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.ReportPacing;
import dev.caravan.model.json.Json;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The status sender repeats each allocation's status until it is committed. It holds allocations and not messages, and
 * reads each as it is sent, so changes coalesce and an outage builds no backlog.
 */
public final class StatusSender implements AutoCloseable {
    public interface Source {
        boolean isUncommitted();

        AllocationStatus statusToSend();
    }

    private static final System.Logger LOG = System.getLogger(StatusSender.class.getName());

    private final ReportPacing pace = new ReportPacing();
    private final Consumer<List<AllocationStatus>> transport;
    private final Duration resend;
    private final ReportSchedule<Source> schedule;
    private final BackgroundThread thread = new BackgroundThread();
    private final long origin = System.nanoTime();

    /** @param transport may lose statuses, and need not wait for the broker */
    public StatusSender(Consumer<List<AllocationStatus>> transport, Duration resend) {
        this.transport = transport;
        this.resend = resend;
        schedule = new ReportSchedule<>(resend);
    }

    public void start() {
        thread.start("status-sender", this::run);
    }

    /** Sends the status as soon as the {@link ReportSchedule} allows. */
    public synchronized void sendNow(Source source, boolean ended) {
        if (schedule.request(source, now(), ended)) {
            notifyAll();
        }
    }

    /** As {@link #sendNow} after the resend interval, for a change that a weightier one is likely to follow. */
    public synchronized void sendSoon(Source source) {
        if (schedule.request(source, now() + resend.toNanos(), false)) {
            notifyAll();
        }
    }

    @Override
    public void close() {
        thread.stop();
    }

    private void run() throws InterruptedException {
        while (true) {
            long now = awaitTurn();
            var statuses = new ArrayList<AllocationStatus>();
            for (var turn = take(now); turn.isPresent(); turn = take(now)) {
                read(turn.get()).ifPresent(statuses::add);
            }
            if (!statuses.isEmpty()) {
                send(statuses);
                Thread.sleep(pace.after(System.nanoTime()));
            }
        }
    }

    /** A source calls this class under its own lock, so it is read outside ours. */
    private Optional<AllocationStatus> read(ReportSchedule.Turn<Source> turn) {
        try {
            if (!turn.source().isUncommitted()) {
                return Optional.empty();
            }
            AllocationStatus status = turn.source().statusToSend();
            int bytes = Json.bytes(status).length;
            synchronized (this) {
                schedule.sent(turn, status.revision(), bytes, now());
            }
            return Optional.of(status);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Cannot read a status, and will try again", e);
            sendSoon(turn.source());
            return Optional.empty();
        }
    }

    private void send(List<AllocationStatus> statuses) {
        try {
            transport.accept(statuses);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Cannot send statuses, and will try again", e);
        }
    }

    private synchronized Optional<ReportSchedule.Turn<Source>> take(long now) {
        return schedule.take(now);
    }

    /** Returns the time at which there was a turn to take. */
    private synchronized long awaitTurn() throws InterruptedException {
        while (true) {
            long now = now();
            long next = schedule.nextTurnAt(now);
            if (next <= now) {
                return now;
            }
            // The schedule forgets ended allocations only when it is asked.
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(next - now, TimeUnit.MINUTES.toNanos(1)));
        }
    }

    private long now() {
        return System.nanoTime() - origin;
    }
}
