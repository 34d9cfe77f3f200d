package dev.caravan.model.alloc;

import dev.caravan.model.net.IpAddress;

/**
 * An allocated port is a port of the node.
 *
 * @param to the port inside the task's network, or 0 if it is not mapped; a job's {@code to = -1} arrives as {@code value}
 */
public record AllocatedPort(String label, int value, int to, IpAddress hostIp, String hostNetwork) {
    /** The number that the task binds. */
    public int inside() {
        return to > 0 ? to : value;
    }
}
