package dev.caravan.agent.report;

import dev.caravan.events.Topics;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.stream.Stream;

/** The report packer packs statuses into Kafka records for {@code allocation-status}. */
public final class ReportPacker {
    private ReportPacker() {}

    /** Returns as few Kafka records as stay within the limit, though one status is never split. */
    public static List<byte[]> pack(NodeId node, long session, List<AllocationStatus> statuses) {
        byte[] whole = Json.bytes(new StatusReport.FromAgent(node, session, statuses));
        if (whole.length <= Topics.MAX_RECORD_BYTES || statuses.size() == 1) {
            return List.of(whole);
        }
        int half = statuses.size() / 2;
        return Stream.of(statuses.subList(0, half), statuses.subList(half, statuses.size()))
                .flatMap(part -> pack(node, session, part).stream())
                .toList();
    }
}
