package dev.caravan.agent.driver;

import dev.caravan.model.net.IpAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A group network is the network namespace that a group's tasks share.
 *
 * @param container the container that holds it, if a task of the group is a container
 * @param hostname empty unless the job sets one
 */
public record GroupNetwork(
        Path namespace,
        @Nullable String container,
        String hostname,
        @Nullable IpAddress address) {}
