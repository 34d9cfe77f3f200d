package dev.caravan.agent.report;

import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.ReportPacing;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Sends statuses until they are committed. It holds allocations and not messages, so each is read as it is sent: changes
 * coalesce, and an outage builds no backlog.
 */
public final class Outbox implements AutoCloseable {
    public interface Source {
        boolean isUncommitted();

        AllocationStatus status();
    }

    /** Sends one record's worth. It may lose them, and need not wait for the broker. */
    public interface Transport {
        void send(List<AllocationStatus> statuses);
    }

    private static final System.Logger LOG = System.getLogger(Outbox.class.getName());
    private final ReportPacing pace = new ReportPacing();
    private final Transport transport;
    private final Duration resend;
    private final Thread thread = Thread.ofVirtual().name("outbox").unstarted(this::run);
    /** When each is next to be sent, on the clock of {@link System#nanoTime}. */
    private final Map<Source, Long> due = new HashMap<>();

    public Outbox(Transport transport, Duration resend) {
        this.transport = transport;
        this.resend = resend;
    }

    public void start() {
        thread.start();
    }

    public synchronized void sendNow(Source source) {
        due.put(source, System.nanoTime());
        notifyAll();
    }

    /** For a change that a more telling one is likely to follow. */
    public synchronized void sendSoon(Source source) {
        if (due.putIfAbsent(source, System.nanoTime() + resend.toNanos()) == null && due.size() == 1) {
            notifyAll();
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                List<Source> sources =
                        takeDue().stream().filter(Source::isUncommitted).toList();
                sources.forEach(this::sendSoon);
                if (!sources.isEmpty()) {
                    send(sources);
                    Thread.sleep(pace.after(System.nanoTime()));
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void send(List<Source> sources) {
        try {
            transport.send(sources.stream().map(Source::status).toList());
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Cannot send statuses, and will try again", e);
        }
    }

    private synchronized List<Source> takeDue() throws InterruptedException {
        while (true) {
            long now = System.nanoTime();
            long soonest = due.values().stream().mapToLong(at -> at - now).min().orElse(Long.MAX_VALUE);
            if (soonest <= 0) {
                List<Source> taken = due.entrySet().stream()
                        .filter(each -> each.getValue() - now <= 0)
                        .map(Map.Entry::getKey)
                        .toList();
                taken.forEach(due::remove);
                return taken;
            }
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(soonest, TimeUnit.HOURS.toNanos(1)));
        }
    }
}
