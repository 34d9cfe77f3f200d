package dev.caravan.agent.report;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.ReportPacing;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The status sender repeats each allocation's status until it is committed. It holds allocations and not messages, and
 * reads each as it is sent, so changes coalesce and an outage builds no backlog.
 */
public final class StatusSender implements AutoCloseable {
    public interface Source {
        boolean isUncommitted();

        AllocationStatus status();
    }

    private static final System.Logger LOG = System.getLogger(StatusSender.class.getName());
    private final ReportPacing pace = new ReportPacing();
    private final Consumer<List<AllocationStatus>> transport;
    private final Duration resend;
    private final BackgroundThread thread = new BackgroundThread();
    /** This is when each source is next to be sent, on the clock of {@link System#nanoTime}. */
    private final Map<Source, Long> due = new HashMap<>();

    /** @param transport may lose statuses, and need not wait for the broker */
    public StatusSender(Consumer<List<AllocationStatus>> transport, Duration resend) {
        this.transport = transport;
        this.resend = resend;
    }

    public void start() {
        thread.start("status-sender", this::run);
    }

    public synchronized void sendNow(Source source) {
        due.put(source, System.nanoTime());
        notifyAll();
    }

    /** Sends the status within the resend interval, for a change that a weightier one is likely to follow. */
    public synchronized void sendSoon(Source source) {
        if (due.putIfAbsent(source, System.nanoTime() + resend.toNanos()) == null && due.size() == 1) {
            notifyAll();
        }
    }

    @Override
    public void close() {
        thread.stop();
    }

    private void run() throws InterruptedException {
        while (true) {
            List<Source> sources =
                    takeDue().stream().filter(Source::isUncommitted).toList();
            sources.forEach(this::sendSoon);
            if (!sources.isEmpty()) {
                send(sources);
                Thread.sleep(pace.after(System.nanoTime()));
            }
        }
    }

    private void send(List<Source> sources) {
        try {
            transport.accept(sources.stream().map(Source::status).toList());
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
