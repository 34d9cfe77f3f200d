package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.NotInHcl;
import dev.caravan.model.job.declare.Replaces;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task is one process or container. {@code config} holds strings, numbers, booleans, lists and maps; a block in it is
 * a list of maps.
 */
@RecordBuilder
public record Task(
        @Label @Replaces String name,
        @Replaces String driver,
        @Replaces String user,
        @Replaces Map<String, Object> config,
        @Replaces Map<String, String> env,
        @Replaces Map<String, String> meta,
        @Replaces @Nullable Lifecycle lifecycle,
        @Hcl("constraint") List<Constraint> constraints,
        @Hcl("affinity") List<Affinity> affinities,
        @Hcl("service") List<Service> services,
        @Replaces Resources resources,
        @Hcl("restart") RestartPolicy restartPolicy,
        @Hcl("logs") @Replaces LogConfig logConfig,
        boolean leader,
        @Default("5s") Duration killTimeout,
        String killSignal,
        Duration shutdownDelay,
        String kind,
        @Hcl("artifact") @Replaces List<Artifact> artifacts,
        @Hcl("template") @Replaces List<Template> templates,
        @Replaces @Nullable Vault vault,
        @Replaces @Nullable Consul consul,
        @Hcl("secret") @Replaces List<Secret> secrets,
        @Nullable DispatchPayload dispatchPayload,
        @Hcl("volume_mount") @Replaces List<VolumeMount> volumeMounts,
        @Hcl("csi_plugin") @Replaces @Nullable CsiPlugin csiPluginConfig,
        @Hcl("scaling") List<Scaling> scalingPolicies,
        @NotInHcl @Replaces @Nullable Identity identity,
        @Hcl("identity") @Replaces List<Identity> identities,
        @Hcl("action") List<Action> actions,
        @Nullable Schedule schedule)
        implements TaskBuilder.With {}
