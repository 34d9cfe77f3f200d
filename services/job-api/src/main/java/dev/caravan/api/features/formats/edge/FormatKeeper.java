package dev.caravan.api.features.formats.edge;

import dev.caravan.api.features.formats.FormatCensus;
import dev.caravan.api.features.formats.LaggingProcess;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.ProcessSightings;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.formats.FormatRules;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.TooOld;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/**
 * The format keeper refuses services that are too old, counts those that lag, and raises the level once none does. At
 * the highest level it asks nothing of PostgreSQL.
 */
@Singleton
public class FormatKeeper {
    private static final Logger LOG = Logger.getLogger(FormatKeeper.class);
    private static final Duration EVERY = Duration.ofSeconds(2);

    private final Store store;
    private final Leadership leadership;
    private final ProcessSightings sightings;
    private final Set<String> heard = ConcurrentHashMap.newKeySet();
    private final Thread thread = Thread.ofVirtual().name("format-keeper").unstarted(this::run);
    private volatile FormatCensus census = FormatCensus.NONE;

    FormatKeeper(Store store, Leadership leadership, ProcessSightings sightings) {
        this.store = store;
        this.leadership = leadership;
        this.sightings = sightings;
    }

    /**
     * Notes a service's call, or throws {@link TooOld}.
     *
     * @param reported the value of its {@link FormatLevel#HEADER}, or empty
     */
    public void admit(String process, String reported) {
        int format = reported.matches("[1-9]\\d{0,8}") ? Integer.parseInt(reported) : FormatLevel.FIRST;
        int level = store.state().formatLevel();
        if (format < level) {
            throw new TooOld(process, format, "the cluster", level);
        }
        note(process, format);
    }

    FormatCensus census() {
        return store.state().formatLevel() < FormatLevel.HIGHEST ? census : FormatCensus.NONE;
    }

    void start(@Observes StartupEvent started, MeterRegistry meters) {
        Gauge.builder("caravan.format.level", () -> store.state().formatLevel())
                .description("The newest format that the cluster writes")
                .register(meters);
        Gauge.builder("caravan.format.lagging", () -> census().lagging().size())
                .description("Processes that hold the format level back")
                .register(meters);
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    private void note(String process, int format) {
        if (format < FormatLevel.HIGHEST) {
            heard.add(LaggingProcess.of(process, format).line());
        }
    }

    private void run() {
        boolean failing = false;
        try {
            while (true) {
                try {
                    if (store.state().formatLevel() < FormatLevel.HIGHEST) {
                        count();
                    }
                    failing = false;
                } catch (RuntimeException e) {
                    if (!failing) {
                        LOG.warn("The format level cannot rise while the processes that lag cannot be counted", e);
                    }
                    failing = true;
                }
                Thread.sleep(EVERY);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** An older job-api records no sightings, but counts as lagging for a window after it has gone, which covers them. */
    private void count() {
        leadership
                .liveReplicas()
                .await()
                .indefinitely()
                .forEach(it -> note("job-api " + it.name(), it.highestFormat()));
        Set<String> batch = Set.copyOf(heard);
        List<String> all =
                sightings.exchange(batch, FormatCensus.WINDOW).await().indefinitely();
        heard.removeAll(batch);
        census = census.next(all.stream().map(LaggingProcess::parse).toList(), Instant.now());
        int agreed = census.agreed();
        if (agreed > store.state().formatLevel() && leadership.isLeading()) {
            store.commit(Write.of(draft -> FormatRules.raise(draft, agreed)))
                    .await()
                    .indefinitely();
            LOG.infof("Every live process knows format %d, so the cluster now writes it", agreed);
        }
    }
}
