package dev.caravan.scheduler.engine.edge;

import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.tls.ServiceTls;
import dev.caravan.runtime.settings.edge.CommonSettings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;

/** The lease keeper bids for the lease about once a second, and tells the scheduler the answers. */
@Singleton
final class LeaseKeeper {
    private static final Logger LOG = Logger.getLogger(LeaseKeeper.class);
    private static final Duration RENEWAL = LeaseRequest.TERM.dividedBy(3);
    private static final Duration STANDING_BY = Duration.ofMillis(300);
    private static final Duration RETRY = Duration.ofMillis(200);

    private final SchedulerLoop loop;
    private final JobApiClient api;
    private final LeaseRequest bid;
    private final Thread thread = Thread.ofPlatform().name("lease").daemon().unstarted(this::run);
    private volatile boolean held;
    private String lastLogged = "";

    LeaseKeeper(
            SchedulerLoop loop,
            CommonSettings common,
            SchedulerSettings settings,
            @ConfigProperty(name = "quarkus.http.host") String host,
            @ConfigProperty(name = "quarkus.http.port") int port) {
        this.loop = loop;
        api = loop.api();
        bid = new LeaseRequest(
                settings.advertiseUrl()
                        .orElseGet(() -> ownUrl(ServiceTls.of(common.tls()).scheme(), host, port)),
                UUID.randomUUID().toString());
    }

    private static URI ownUrl(String scheme, String host, int port) {
        Optional<IpAddress> address = IpAddress.tryParse(host);
        if (address.filter(it -> it.value().isAnyLocalAddress()).isPresent()) {
            throw new IllegalArgumentException(
                    "set caravan.scheduler.advertise-url: job-api cannot call a scheduler at " + host);
        }
        return URI.create(scheme + "://" + address.map(it -> it.withPort(port)).orElse(host + ":" + port));
    }

    void measure(@Observes StartupEvent started, MeterRegistry meters) {
        Gauge.builder("caravan.scheduler.active", () -> held ? 1 : 0)
                .description("1 on the one scheduler that holds the lease")
                .register(meters);
    }

    void start(@Observes StartupEvent event) {
        loop.start();
        thread.start();
    }

    void stop(@Observes ShutdownEvent event) {
        thread.interrupt();
        loop.stop();
    }

    boolean isHeld() {
        return held;
    }

    private void run() {
        try {
            while (!Thread.interrupted()) {
                Thread.sleep(!bid() ? RETRY : held ? RENEWAL : STANDING_BY);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean bid() throws InterruptedException {
        try {
            LeaseRequest.Answer answer = api.lease(bid);
            loop.tell(0, (scheduler, _) -> scheduler.onLease(answer));
            held = answer.held();
            logIfNew(held ? "Active, in epoch " + answer.epoch() : "Standing by: another scheduler holds the lease");
            return true;
        } catch (JobApiClient.Refused e) {
            logIfNew("No lease: " + e.getMessage());
            if (api.isTooOld()) {
                Quarkus.asyncExit(1);
            }
            return true;
        } catch (IOException e) {
            logIfNew("Waiting for job-api");
            return false;
        }
    }

    private void logIfNew(String message) {
        if (!message.equals(lastLogged)) {
            lastLogged = message;
            LOG.info(message);
        }
    }
}
