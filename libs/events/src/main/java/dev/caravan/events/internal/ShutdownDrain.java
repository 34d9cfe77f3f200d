package dev.caravan.events.internal;

import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.NodeId;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An agent asks for its own node's drain because its host shuts down, or says that the host is back.
 *
 * @param terms null once the host is back
 */
@Since(2)
@Format("shutdown-drain")
public record ShutdownDrain(NodeId node, @Nullable Terms terms) {
    public static final String PATH = "/shutdown-drain";

    /** @param deadline zero for none, and negative for at once */
    public record Terms(Duration deadline, boolean ignoreSystemJobs) {}

    /** @param index the node's own, once the request has been applied */
    @Since(2)
    @Format("shutdown-drain-applied")
    public record Applied(long index) {}
}
