package dev.caravan.events.status;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import java.util.List;
import java.util.Map;

/**
 * A status report is a message of {@code allocation-status}. Its sender repeats it until the assignments show its
 * revisions.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "Report")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "FromAgent", value = StatusReport.FromAgent.class),
    @JsonSubTypes.Type(name = "FromConsul", value = StatusReport.FromConsul.class)
})
@Format("status-report")
public sealed interface StatusReport {
    NodeId node();

    /** Dropped unless {@code session} is the node's current one. */
    record FromAgent(NodeId node, long session, List<AllocationStatus> allocations) implements StatusReport {}

    record FromConsul(NodeId node, Map<AllocId, Registrations> allocations) implements StatusReport {}
}
