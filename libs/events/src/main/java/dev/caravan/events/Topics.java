package dev.caravan.events;

import java.util.List;

/**
 * This class names the five Kafka topics. Values are JSON. Each is written and read at partition 0, without consumer
 * groups. In Kafka a {@link TopicPrefix} may stand before each name.
 *
 * <p>Kafka only carries. Every sender repeats itself until it sees its message committed, and every reader repairs a
 * gap over HTTP, so records may be lost or doubled.
 */
public final class Topics {
    /** {@code EventFrame}, from job-api to the scheduler and the public. */
    public static final String CLUSTER_EVENTS = "cluster-events";

    /** {@code Plan}, from the scheduler to job-api. */
    public static final String PLANS = "plans";

    /** {@code AssignmentUpdate} keyed by node id, from job-api. A record with no key is the tick of each second. */
    public static final String ASSIGNMENTS = "assignments";

    /** {@code StatusReport} keyed by node id, from agents and consul-sync to job-api. */
    public static final String ALLOCATION_STATUS = "allocation-status";

    /** {@code Heartbeat}, to the scheduler. */
    public static final String HEARTBEATS = "heartbeats";

    public static final List<String> ALL = List.of(CLUSTER_EVENTS, PLANS, ASSIGNMENTS, ALLOCATION_STATUS, HEARTBEATS);

    /** Senders split their messages to stay within this, well below the broker's default limit of 1 MB. */
    public static final int MAX_RECORD_BYTES = 512 * 1024;

    private Topics() {}
}
