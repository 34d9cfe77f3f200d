package dev.caravan.jobspec.schema;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.LogConfig;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Secret;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Vault;
import dev.caravan.model.job.connect.Expose;
import dev.caravan.model.job.connect.ExposePath;
import dev.caravan.model.job.connect.SidecarProxy;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.NotInHcl;
import dev.caravan.model.job.declare.Tristate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Input-only members are those that input may hold and the model does not: what the server owns, what is merged into
 * other blocks, old names and shorthands. The records are declarations only, and are never built.
 */
final class InputOnlyMembers {
    static final Map<Class<?>, Class<?>> OF = Map.of(
            Job.class, OfJob.class,
            TaskGroup.class, OfGroup.class,
            Service.class, OfService.class,
            Constraint.class, OfConstraint.class,
            Affinity.class, OfAffinity.class,
            LogConfig.class, OfLogs.class,
            Scaling.class, OfScaling.class,
            SidecarProxy.class, OfProxy.class,
            Expose.class, OfExpose.class);

    private InputOnlyMembers() {}

    record OfJob(
            @Nullable ReschedulePolicy reschedule,
            @Nullable MigrateStrategy migrate,
            @HclOnly @Nullable Vault vault,
            @HclOnly @Hcl("secret") List<Secret> secrets,
            @HclOnly @Hcl("task") List<Task> tasks,
            @NotInHcl @Default("false") boolean stop,
            @NotInHcl boolean dispatched,
            @NotInHcl String dispatchIdempotencyToken,
            @NotInHcl String consulNamespace,
            @NotInHcl String vaultNamespace,
            @NotInHcl String nomadTokenId,
            @NotInHcl String status,
            @NotInHcl String statusDescription,
            @NotInHcl @Default("false") boolean stable,
            @NotInHcl @Default("0") long version,
            @NotInHcl @Tristate long submitTime,
            @NotInHcl @Default("0") long createIndex,
            @NotInHcl @Default("0") long modifyIndex,
            @NotInHcl @Default("0") long jobModifyIndex,
            @NotInHcl Map<String, Object> versionTag) {}

    record OfGroup(
            @HclOnly @Nullable Vault vault,
            @HclOnly @Hcl("secret") List<Secret> secrets,
            @Tristate Duration stopAfterClientDisconnect,
            @Tristate Duration maxClientDisconnect,
            @Tristate boolean preventRescheduleOnLost) {}

    record OfService(
            @Nullable CheckRestart checkRestart, @NotInHcl String namespace) {}

    record OfConstraint(
            @HclOnly String version,
            @HclOnly String semver,
            @HclOnly String regexp,
            @HclOnly String setContains,
            @HclOnly String setContainsAll,
            @HclOnly String setContainsAny,
            @HclOnly boolean isSet,
            @HclOnly boolean isNotSet,
            @HclOnly boolean distinctHosts,
            @HclOnly String distinctProperty) {}

    record OfAffinity(
            @HclOnly String version,
            @HclOnly String semver,
            @HclOnly String regexp,
            @HclOnly String setContains,
            @HclOnly String setContainsAll,
            @HclOnly String setContainsAny) {}

    record OfLogs(@Tristate boolean enabled) {}

    record OfScaling(
            @NotInHcl String id,
            @NotInHcl String namespace,
            @NotInHcl Map<String, String> target,
            @NotInHcl long createIndex,
            @NotInHcl long modifyIndex) {}

    record OfProxy(@NotInHcl @Nullable Expose exposeConfig) {}

    record OfExpose(@NotInHcl List<ExposePath> path) {}
}
