package dev.caravan.api.plumbing.admission.edge;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** These meters time the requests that change something. A read may block by design, so its time would say nothing. */
@Singleton
class WriteMeters {

    private final MeterRegistry meters;
    private final Map<Integer, Timer> byStatus = new ConcurrentHashMap<>();

    WriteMeters(MeterRegistry meters) {
        this.meters = meters;
    }

    void install(@Observes Router router) {
        router.route().order(AdmissionFilter.AFTER).handler(routing -> {
            if (!routing.request().method().equals(HttpMethod.GET)) {
                long began = System.nanoTime();
                routing.addHeadersEndHandler(
                        _ -> byStatus.computeIfAbsent(routing.response().getStatusCode(), this::timer)
                                .record(System.nanoTime() - began, TimeUnit.NANOSECONDS));
            }
            routing.next();
        });
    }

    private Timer timer(int status) {
        return Timer.builder("caravan.http.writes")
                .tag("status", Integer.toString(status))
                .serviceLevelObjectives(
                        Stream.of(5, 25, 100, 500, 2500).map(Duration::ofMillis).toArray(Duration[]::new))
                .register(meters);
    }
}
