package dev.caravan.runtime.traffic;

import static dev.caravan.events.Topics.ALLOCATION_STATUS;
import static dev.caravan.events.Topics.ASSIGNMENTS;
import static dev.caravan.events.Topics.CLUSTER_EVENTS;
import static dev.caravan.events.Topics.HEARTBEATS;
import static dev.caravan.events.Topics.PLANS;

import dev.caravan.events.Topics;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A Kafka account is what one service does with the topics. None needs a right on a group or on the cluster. */
public enum KafkaAccount {
    JOB_API(Set.of(PLANS, ALLOCATION_STATUS), Set.of(CLUSTER_EVENTS, ASSIGNMENTS)),
    SCHEDULER(Set.of(CLUSTER_EVENTS, HEARTBEATS), Set.of(PLANS, HEARTBEATS)),
    CONSUL_SYNC(Set.of(ASSIGNMENTS), Set.of(ALLOCATION_STATUS, HEARTBEATS)),
    NODE_AGENT(Set.of(ASSIGNMENTS), Set.of(ALLOCATION_STATUS, HEARTBEATS));

    /** A right is an operation on a topic. Each of these lets the account describe the topic too. */
    public enum Right {
        READ,
        WRITE;

        /** Returns the name that Kafka's tools use. */
        @Override
        public String toString() {
            return this == READ ? "Read" : "Write";
        }
    }

    private static final List<String> WITH_HEADS = List.of(CLUSTER_EVENTS, ASSIGNMENTS);

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> reads;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Set<String> writes;

    KafkaAccount(Set<String> reads, Set<String> writes) {
        this.reads = reads;
        this.writes = writes;
    }

    /** @param application such as {@code caravan-job-api} */
    public static KafkaAccount of(String application) {
        return valueOf(application.replace("caravan-", "").replace('-', '_').toUpperCase(Locale.ROOT));
    }

    /** One service creates the missing topics and checks the settings of all, so the others need no right to. */
    public boolean keepsTopics() {
        return this == JOB_API;
    }

    public List<String> topics() {
        return Topics.ALL.stream()
                .filter(topic -> keepsTopics() || !needs(topic).isEmpty())
                .toList();
    }

    public Set<Right> needs(String topic) {
        var rights = EnumSet.noneOf(Right.class);
        if (reads.contains(topic)) {
            rights.add(Right.READ);
        }
        if (writes.contains(topic)) {
            rights.add(Right.WRITE);
        }
        return rights;
    }

    /** Returns the topics that it reads and on which job-api sends a head each second. */
    public List<String> topicsWithHeads() {
        return WITH_HEADS.stream().filter(reads::contains).toList();
    }

    /** On a topic without heads, a reader that has lost its right notices nothing. */
    public boolean readsQuietTopics() {
        return !WITH_HEADS.containsAll(reads);
    }
}
