package dev.caravan.events.status;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.NodeId;
import java.time.Duration;
import java.util.Set;

/**
 * A heartbeat is a message of {@code heartbeats}, which tells the scheduler that its sender is alive. None is ever
 * stored.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "From")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "Agent", value = Heartbeat.Agent.class),
    @JsonSubTypes.Type(name = "ConsulSync", value = Heartbeat.ConsulSync.class),
    @JsonSubTypes.Type(name = "Probe", value = Heartbeat.Probe.class)
})
@Format("heartbeat")
public sealed interface Heartbeat {
    Duration INTERVAL = Duration.ofSeconds(2);

    record Agent(NodeId node, long session) implements Heartbeat {}

    /** @param reachable the nodes whose Consul agents this consul-sync serves and can reach now */
    record ConsulSync(Set<NodeId> reachable) implements Heartbeat {}

    /** The scheduler's message to itself: silence counts against a node only while these come back. */
    record Probe(String scheduler) implements Heartbeat {}
}
