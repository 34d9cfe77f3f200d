package dev.caravan.events.internal;

import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import java.util.List;

/**
 * This report lists every forgotten allocation that has not ended on one node.
 *
 * @param timeline the one that the node compared its allocations with
 */
@Since(2)
@Format("forgotten-report")
public record ForgottenReport(NodeId node, long session, String timeline, List<ForgottenAllocation> allocations) {
    public static final String PATH = "/forgotten";
    public static final int FORMAT = 2;

    /** @param stop those that the node is to stop */
    @Since(2)
    @Format("forgotten-answer")
    public record Answer(List<AllocId> stop) {}
}
