package dev.caravan.events.trust;

import dev.caravan.events.Topics;
import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Seals sign and check Kafka records, so that being able to write to a topic is not enough to be believed.
 *
 * <p>A record from or to one node is sealed with that node's key, and any other with the cluster's. The seal is a last
 * member, {@code "Seal"}, which covers the topic and every byte before it. So the record is still JSON to a reader that
 * has no key.
 */
public final class Seals {
    /** Of a cluster with no token. It adds nothing and believes everything. */
    public static final Seals NONE = new Seals("", null);

    private static final String SEAL = "Seal";
    private static final String CLUSTER_SEAL = "ClusterSeal";

    private final String clusterToken;
    private final @Nullable NodeToken own;

    private Seals(String clusterToken, @Nullable NodeToken own) {
        this.clusterToken = clusterToken;
        this.own = own;
    }

    /** @param token the cluster's, a node's, or empty */
    public static Seals of(String token) {
        return token.isEmpty()
                ? NONE
                : NodeToken.parse(token).map(it -> new Seals("", it)).orElseGet(() -> new Seals(token, null));
    }

    public byte[] write(String topic, Object message) {
        Declarations.requireNamed(message.getClass());
        return seal(topic, nodeOf(message), Json.bytes(message));
    }

    /**
     * For a message that is JSON already. Without the key it stays as it is, and will not be believed.
     *
     * @param node the one that it is from or to, if there is one
     */
    public byte[] seal(String topic, @Nullable NodeId node, byte[] json) {
        String key = keyOf(node);
        if (key == null) {
            return json;
        }
        byte[] hidden = node == null ? json : new ServiceVariableCipher(key).hide(json);
        return with(
                SEAL, key, topic, needsClusterSeal(topic) ? with(CLUSTER_SEAL, clusterToken, topic, hidden) : hidden);
    }

    /** Throws {@link UncheckedIOException} unless the record holds such a message, sealed by one who may send it. */
    public <M> M read(String topic, byte[] record, Class<M> type) {
        M message = Json.read(record, type);
        if (this == NONE || saysNothing(message)) {
            return message;
        }
        if (!isSealed(topic, nodeOf(message), record)) {
            throw new UncheckedIOException(new IOException(
                    "its seal is missing or wrong: it is forged, or the services differ in caravan.token"));
        }
        NodeId node = nodeOf(message);
        byte[] revealed =
                node == null ? record : new ServiceVariableCipher(Objects.requireNonNull(keyOf(node))).reveal(record);
        return Arrays.equals(revealed, record) ? message : Json.read(revealed, type);
    }

    /** Whether a record, which need not be readable, is from or to this node, or the cluster's if there is none. */
    public boolean isSealed(String topic, @Nullable NodeId node, byte[] record) {
        String key = keyOf(node);
        int end = record.length - 1;
        return this == NONE
                || (key != null
                        && endsWith(SEAL, key, topic, record, end)
                        && record[end] == '}'
                        && (!needsClusterSeal(topic)
                                || endsWith(CLUSTER_SEAL, clusterToken, topic, record, end - length(SEAL))));
    }

    /** With the node's seal alone, a node could write its own assignments for a central consul-sync to act on. */
    private boolean needsClusterSeal(String topic) {
        return own == null && topic.equals(Topics.ASSIGNMENTS);
    }

    private static byte[] with(String name, String key, String topic, byte[] json) {
        int end = json.length - 1;
        byte[] ending = (member(name, key, topic, json, end) + "}").getBytes(StandardCharsets.US_ASCII);
        byte[] record = Arrays.copyOf(json, end + ending.length);
        System.arraycopy(ending, 0, record, end, ending.length);
        return record;
    }

    private static boolean endsWith(String name, String key, String topic, byte[] record, int end) {
        int start = end - length(name);
        return start > 0
                && Hmac.same(
                        member(name, key, topic, record, start),
                        new String(record, start, end - start, StandardCharsets.ISO_8859_1));
    }

    private static String member(String name, String key, String topic, byte[] content, int length) {
        return ",\"" + name + "\":\"" + Hmac.of(key, "record:" + topic, content, length) + "\"";
    }

    private static int length(String name) {
        return ",\"\":\"\"".length() + name.length() + Hmac.LENGTH;
    }

    private @Nullable String keyOf(@Nullable NodeId node) {
        if (own != null) {
            return own.node().equals(node) ? own.key() : null;
        }
        if (clusterToken.isEmpty()) {
            return null;
        }
        return node == null ? clusterToken : NodeToken.issue(clusterToken, node).key();
    }

    private static @Nullable NodeId nodeOf(Object message) {
        return switch (message) {
            case StatusReport report -> report.node();
            case AssignmentUpdate update -> update.nodeId();
            case Heartbeat.Agent beat -> beat.node();
            case Heartbeat.ConsulSync beat
            when beat.reachable().size() == 1 -> beat.reachable().iterator().next();
            default -> null;
        };
    }

    /** A consul-sync with one node's token has no key for the heartbeat that names no node. */
    private static boolean saysNothing(Object message) {
        return message instanceof Heartbeat.ConsulSync beat && beat.reachable().isEmpty();
    }
}
