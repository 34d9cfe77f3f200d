package dev.caravan.api.features.children.edge;

import dev.caravan.api.features.children.ChildJobs;
import dev.caravan.api.features.children.LaunchSchedule;
import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * This launcher starts periodic jobs while this replica is the leader. That is done here and not in the scheduler
 * because a child needs its parent's specification, which the scheduler never sees.
 */
@Singleton
class PeriodicLauncher {
    private static final Logger LOG = Logger.getLogger(PeriodicLauncher.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** The wait is bounded, so that a clock which is set forward is noticed. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private static final Watch SCHEDULES = Watch.all(Kind.LAUNCH);

    private final Store store;
    private final Blobs blobs;
    private final Leadership leadership;
    private final LaunchSchedule timetable = new LaunchSchedule();
    private final Thread thread = Thread.ofVirtual().name("periodic").unstarted(this::run);

    PeriodicLauncher(Store store, Blobs blobs, Leadership leadership) {
        this.store = store;
        this.blobs = blobs;
        this.leadership = leadership;
    }

    void start(@Observes StartupEvent started) {
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                if (!leadership.isLeading() || !round()) {
                    Thread.sleep(RETRY);
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Launches what is due, or waits until something may be. False if that failed. */
    private boolean round() {
        try {
            State state = store.state();
            Instant now = Instant.now();
            List<LaunchSchedule.Launch> due = timetable.due(state, now);
            if (due.isEmpty()) {
                Duration wait =
                        timetable.next().map(at -> Duration.between(now, at)).orElse(LONGEST_WAIT);
                store.await(
                                SCHEDULES,
                                SCHEDULES.indexIn(state),
                                Collections.min(List.of(wait.plusMillis(1), LONGEST_WAIT)))
                        .await()
                        .indefinitely();
            } else {
                Uni.join()
                        .all(due.stream().map(this::launch).toList())
                        .andCollectFailures()
                        .await()
                        .indefinitely();
            }
            return true;
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted() && leadership.isLeading()) {
                LOG.warnf("A periodic launch failed, and will be tried again: %s", e.getMessage());
            }
            return false;
        }
    }

    private Uni<Boolean> launch(LaunchSchedule.Launch launch) {
        JobOutline parent = launch.parent();
        return blobs.spec(parent.specHash())
                .map(spec -> ChildJobs.periodic(spec, launch.due()))
                .chain(child -> store.commit(new Write<>(
                        null,
                        child.blobs(),
                        draft -> ChildRules.launch(
                                draft, parent, Outlines.derivedFrom(parent, child.outline()), launch.due()))))
                .map(done -> done.value().isPresent())
                .invoke(made -> {
                    if (!made) {
                        LOG.infof(
                                "Skipped the launch of %s at %s: it was made already, or would overlap",
                                parent.key(), launch.due());
                    }
                });
    }
}
