package dev.caravan.consul.sync.edge;

import dev.caravan.events.Topics;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.events.trust.Seals;
import dev.caravan.runtime.settings.edge.CommonSettings;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.MutinyEmitter;
import io.smallrye.reactive.messaging.kafka.Record;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.logging.Logger;

/**
 * The report sender sends status reports and heartbeats to Kafka without waiting. What fails or finds no room is
 * dropped, because the loop repeats it.
 */
@Singleton
class ReportSender {
    private static final Logger LOG = Logger.getLogger(ReportSender.class);
    private static final int MAX_REPORTS = 1024;
    private static final int MAX_HEARTBEATS = 2;

    private record Outlet(String topic, MutinyEmitter<Record<String, byte[]>> emitter, Semaphore room) {}

    private final Seals seals;
    private final Outlet reports;
    private final Outlet heartbeats;
    private final AtomicBoolean failing = new AtomicBoolean();

    ReportSender(
            @Channel(Topics.ALLOCATION_STATUS) @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
                    MutinyEmitter<Record<String, byte[]>> reports,
            @Channel(Topics.HEARTBEATS) @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
                    MutinyEmitter<Record<String, byte[]>> heartbeats,
            CommonSettings settings) {
        seals = Seals.of(settings.token().orElse(""));
        this.reports = new Outlet(Topics.ALLOCATION_STATUS, reports, new Semaphore(MAX_REPORTS));
        this.heartbeats = new Outlet(Topics.HEARTBEATS, heartbeats, new Semaphore(MAX_HEARTBEATS));
    }

    void send(StatusReport report) {
        send(reports, report.node().value(), report);
    }

    void send(Heartbeat heartbeat) {
        send(heartbeats, "consul-sync", heartbeat);
    }

    private void send(Outlet outlet, String key, Object message) {
        if (!outlet.room().tryAcquire()) {
            return;
        }
        Uni.createFrom()
                .deferred(() -> outlet.emitter().send(Record.of(key, seals.write(outlet.topic(), message))))
                .eventually(() -> outlet.room().release())
                .subscribe()
                .with(_ -> failing.set(false), failure -> {
                    if (!failing.getAndSet(true)) {
                        LOG.warnf("Cannot send to Kafka, and will keep trying: %s", failure.toString());
                    }
                });
    }
}
