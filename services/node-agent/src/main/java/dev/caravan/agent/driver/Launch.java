package dev.caravan.agent.driver;

import dev.caravan.agent.files.TaskFolder;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Dns;
import dev.caravan.model.job.LogConfig;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A launch holds all that a driver needs for one run, interpolated.
 *
 * @param memoryLimitMb 0 for no limit
 * @param cores those reserved for it; none if it shares the rest
 * @param taskPorts those of the older task-level {@code network}
 * @param groupNetwork null if the group uses the host's network
 * @param dns null to use the driver's or the host's name servers
 * @param killSignal null for the run's own; with {@code killTimeout}, it is for whatever stops the run in the agent's place
 * @param progress takes messages for the task's events
 */
@RecordBuilder
public record Launch(
        RunId id,
        String namespace,
        Map<String, Object> config,
        Map<String, String> env,
        String user,
        TaskFolder folder,
        LogConfig logs,
        List<Mount> mounts,
        long cpuMhz,
        List<Integer> cores,
        long memoryMb,
        long memoryLimitMb,
        List<AllocatedPort> groupPorts,
        List<AllocatedPort> taskPorts,
        @Nullable GroupNetwork groupNetwork,
        @Nullable Dns dns,
        @Nullable NodeLabels node,
        @Nullable Signal killSignal,
        Duration killTimeout,
        Consumer<String> progress)
        implements LaunchBuilder.With {

    public record NodeLabels(NodeId id, String name) {}

    public Launch {
        namespace = Objects.requireNonNullElse(namespace, "");
        mounts = Objects.requireNonNullElse(mounts, List.of());
        cores = Objects.requireNonNullElse(cores, List.of());
        killTimeout = Objects.requireNonNullElse(killTimeout, Duration.ZERO);
    }

    @Override
    public String toString() {
        return id.toString();
    }
}
