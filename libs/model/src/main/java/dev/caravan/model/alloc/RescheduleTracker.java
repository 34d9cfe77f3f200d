package dev.caravan.model.alloc;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import java.time.Duration;
import java.util.List;

/** A reschedule tracker lists the failed allocations that this one follows, oldest first. */
public record RescheduleTracker(List<Attempt> events) {
    public record Attempt(long rescheduleTime, AllocId prevAllocId, NodeId prevNodeId, Duration delay) {}
}
