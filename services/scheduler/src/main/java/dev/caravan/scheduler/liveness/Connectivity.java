package dev.caravan.scheduler.liveness;

import dev.caravan.events.status.Heartbeat;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Connectivity tracks what the scheduler hears: Kafka (by probes), job-api, and each node's agent and Consul. */
public final class Connectivity {
    private static final class Peer {
        final Presence agent;
        final Presence consul;
        Instant lastHeard;

        long session;

        Peer(Instant now, long session) {
            this.agent = new Presence(now);
            this.consul = new Presence(now);
            this.lastHeard = now;
            this.session = session;
        }
    }

    private final String probePrefix;
    private final Presence kafka;
    private final Presence jobApi;
    private final Map<NodeId, Peer> peers = new HashMap<>();
    private Instant probedAt;

    public Connectivity(long epoch, Instant now) {
        probePrefix = epoch + "@";
        kafka = new Presence(now);
        jobApi = new Presence(now);
        probedAt = now;
    }

    /** A probe carries the time of its sending, so that a backlog in the topic is not taken for silence. */
    public Heartbeat.Probe probe(Instant now) {
        return new Heartbeat.Probe(probePrefix + now.toEpochMilli());
    }

    /** Returns whether it is a sign of life from a node's current agent. */
    public boolean hear(Heartbeat heartbeat, Instant now) {
        switch (heartbeat) {
            case Heartbeat.Agent(NodeId node, long session) -> {
                Peer peer = peers.get(node);
                if (peer != null && session >= peer.session) {
                    peer.lastHeard = now;
                    peer.agent.seen(now);
                    return true;
                }
            }
            case Heartbeat.ConsulSync(Set<NodeId> reachable) ->
                reachable.stream().map(peers::get).filter(Objects::nonNull).forEach(peer -> peer.consul.seen(now));
            case Heartbeat.Probe(String text) -> returned(text, now);
        }
        return false;
    }

    private void returned(String probe, Instant now) {
        if (probe.startsWith(probePrefix)) {
            Instant sent = Instant.ofEpochMilli(Long.parseLong(probe, probePrefix.length(), probe.length(), 10));
            if (sent.isAfter(probedAt) && sent.plus(Presence.TOLERANCE).isAfter(now)) {
                probedAt = sent;
                kafka.seen(now);
            }
        }
    }

    public void heardJobApi(Instant now) {
        jobApi.seen(now);
    }

    /** A node registration counts as hearing from the node. Nothing is heard from a revoked one. */
    public void track(Node node, Instant now) {
        if (node.revoked()) {
            forget(node.id());
            return;
        }
        Peer peer = peers.computeIfAbsent(node.id(), _ -> new Peer(now, node.session()));
        if (node.session() != peer.session) {
            peer.session = node.session();
            peer.lastHeard = now;
        }
    }

    public void forget(NodeId node) {
        peers.remove(node);
    }

    /** Returns whether the committed state can be taken for the present one. */
    public boolean isCurrent(Instant now) {
        return kafka.isSteady(now) && jobApi.isSteady(now);
    }

    /** Returns whether the node's agent would have reported a change. */
    public boolean hears(NodeId node, Instant now) {
        Peer peer = peers.get(node);
        return peer != null && peer.agent.isSteady(now);
    }

    /** Returns whether the heartbeat that was due last before that time, or a later one, has come. */
    public boolean heardUpTo(NodeId node, Instant time) {
        Peer peer = peers.get(node);
        return peer != null && !peer.lastHeard.isBefore(time.minus(Heartbeat.INTERVAL));
    }

    public boolean isConsulCurrent(NodeId node, Instant now) {
        Peer peer = peers.get(node);
        return peer != null && peer.consul.isSteady(now);
    }

    /** Returns whether no consul-sync says that it reaches the node's Consul agent, though one could be heard. */
    public boolean isConsulAway(NodeId node, Instant now) {
        Peer peer = peers.get(node);
        return peer != null && peer.consul.isAway(now) && kafka.isSteady(now);
    }

    /** Returns how long, since {@code start}, Kafka was known to be away, or the Consul of one of these nodes. */
    public Duration timeAway(Collection<NodeId> consulNodes, Instant start, Instant now) {
        // Without Kafka no consul-sync is heard either, so the outages overlap and must not be added up.
        Duration longest = kafka.timeAway(start, now);
        for (NodeId node : consulNodes) {
            Peer peer = peers.get(node);
            Duration away = peer == null ? Duration.ZERO : peer.consul.timeAway(start, now);
            longest = away.compareTo(longest) > 0 ? away : longest;
        }
        return longest;
    }

    /**
     * Returns how long a node has been silent while it could have been heard: up to the sending of the last probe that
     * came back, and from the end of the last outage at the earliest.
     */
    Duration silence(NodeId node, Instant now) {
        Peer peer = peers.get(node);
        if (peer == null || !isCurrent(now)) {
            return Duration.ZERO;
        }
        Instant from = Collections.max(List.of(peer.lastHeard, kafka.presentSince(), jobApi.presentSince()));
        return Duration.between(from, probedAt);
    }
}
