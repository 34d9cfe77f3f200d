package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@code sidecar_task} block holds overrides for the task that runs a sidecar proxy. */
public record SidecarTask(
        String name,
        String driver,
        String user,
        Map<String, Object> config,
        Map<String, String> env,
        Map<String, String> meta,
        @Nullable Resources resources,
        @Default("5s") Duration killTimeout,
        @Hcl("logs") @Nullable LogConfig logConfig,
        @Default("0") Duration shutdownDelay,
        String killSignal,
        @Hcl("volume_mount") List<VolumeMount> volumeMounts,
        @Hcl("identity") List<Identity> identities) {}
