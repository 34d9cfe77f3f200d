package dev.caravan.events.cluster;

import java.util.Map;

/**
 * These headers make each message of {@code cluster-events} a CloudEvent in the Kafka binding's binary mode, which
 * leaves its value alone.
 */
public final class CloudEventHeaders {
    public static final String COMMIT = "dev.caravan.commit.v1";
    public static final String HEAD = "dev.caravan.head.v1";

    private CloudEventHeaders() {}

    /** A record that is sent again has the same source and id, which is how CloudEvents marks a duplicate. */
    public static Map<String, String> of(EventFrame frame) {
        boolean head = frame.previous() == frame.index();
        return Map.of(
                "ce_specversion",
                "1.0",
                "ce_type",
                head ? HEAD : COMMIT,
                "ce_source",
                "/caravan/" + frame.timeline(),
                "ce_id",
                frame.index() + "." + (head ? "head" : frame.part()),
                "content-type",
                "application/json");
    }
}
