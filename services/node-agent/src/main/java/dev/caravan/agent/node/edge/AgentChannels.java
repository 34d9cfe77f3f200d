package dev.caravan.agent.node.edge;

import dev.caravan.events.Topics;
import dev.caravan.model.id.NodeId;
import io.smallrye.reactive.messaging.kafka.Record;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.logging.Logger;

/**
 * The agent's channels write its status reports and heartbeats to Kafka. What Kafka cannot take now is dropped, since
 * senders repeat themselves.
 */
@ApplicationScoped
class AgentChannels {
    private static final Logger LOG = Logger.getLogger(AgentChannels.class);

    private final Emitter<Record<String, byte[]>> statuses;
    private final Emitter<Record<String, byte[]>> heartbeats;

    AgentChannels(
            @Channel(Topics.ALLOCATION_STATUS) @OnOverflow(OnOverflow.Strategy.DROP)
                    Emitter<Record<String, byte[]>> statuses,
            @Channel(Topics.HEARTBEATS) @OnOverflow(OnOverflow.Strategy.DROP)
                    Emitter<Record<String, byte[]>> heartbeats) {
        this.statuses = statuses;
        this.heartbeats = heartbeats;
    }

    CompletionStage<?> publish(String topic, NodeId key, byte[] value) {
        try {
            return (topic.equals(Topics.HEARTBEATS) ? heartbeats : statuses).send(Record.of(key.value(), value));
        } catch (IllegalStateException notConnectedYet) {
            LOG.debugf("A Kafka record for %s was dropped: %s", topic, notConnectedYet);
            return CompletableFuture.failedStage(notConnectedYet);
        }
    }
}
