package dev.caravan.scheduler.engine.edge;

import dev.caravan.events.Topics;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.trust.Seals;
import dev.caravan.runtime.settings.edge.CommonSettings;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** The topic reader parses Kafka records on worker threads, so that the scheduler's own thread only decides. */
@Singleton
public final class TopicReader {
    private static final Logger LOG = Logger.getLogger(TopicReader.class);

    private final SchedulerLoop loop;
    private final Seals seals;

    TopicReader(SchedulerLoop loop, CommonSettings settings) {
        seals = Seals.of(settings.token().orElse(""));
        this.loop = loop;
    }

    @Incoming(Topics.CLUSTER_EVENTS)
    @Blocking
    public void frames(List<byte[]> records) throws InterruptedException {
        for (byte[] record : records) {
            try {
                EventFrame frame = seals.read(Topics.CLUSTER_EVENTS, record, EventFrame.class);
                loop.tell(record.length, (scheduler, now) -> scheduler.onFrame(frame, now));
            } catch (RuntimeException e) {
                // If it mattered, the next frame shows the gap, and a snapshot repairs it.
                LOG.warnf("Skipped an unreadable record of %s: %s", Topics.CLUSTER_EVENTS, e.getMessage());
            }
        }
    }

    @Incoming(Topics.HEARTBEATS)
    @Blocking
    public void heartbeats(List<byte[]> records) throws InterruptedException {
        if (!loop.isActive()) {
            return;
        }
        for (byte[] record : records) {
            try {
                Heartbeat heartbeat = seals.read(Topics.HEARTBEATS, record, Heartbeat.class);
                loop.tell(record.length, (scheduler, now) -> scheduler.onHeartbeat(heartbeat, now));
            } catch (RuntimeException e) {
                LOG.warnf("Skipped an unreadable record of %s: %s", Topics.HEARTBEATS, e.getMessage());
            }
        }
    }
}
