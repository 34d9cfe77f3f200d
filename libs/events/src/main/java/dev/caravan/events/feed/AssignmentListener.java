package dev.caravan.events.feed;

import dev.caravan.model.alloc.Allocation;
import java.util.List;

/** An assignment listener hears of assignments, one call at a time and in order. A call should return quickly. */
public interface AssignmentListener {
    /** The complete view of every followed node. It comes first, and again after each repair. */
    void replaced(List<NodeView> nodes);

    /** @param changed what one commit changed, with the last state of those that settled and so left the view */
    void changed(NodeView view, List<Allocation> changed);

    /** job-api refuses this process, so its view will stay as it is. This is called again at each attempt. */
    default void tooOld(String reason) {}

    /** The followed node was revoked, so all its allocations have ended. This is called again at each attempt. */
    default void revoked() {}
}
