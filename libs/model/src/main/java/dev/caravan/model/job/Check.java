package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.OneOf;
import dev.caravan.model.job.declare.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A check tests the health of a service. An empty {@code portLabel} means the service's; {@code addressMode} is null
 * unless the job sets it.
 */
@RecordBuilder
public record Check(
        String name,
        CheckType type,
        @Hcl("port") String portLabel,
        @Nullable AddressMode addressMode,
        Duration interval,
        Duration timeout,
        String path,
        String protocol,
        String method,
        Map<String, List<String>> header,
        String body,
        String command,
        List<String> args,
        @Hcl("task") String taskName,
        String grpcService,
        boolean grpcUseTls,
        String tlsServerName,
        boolean tlsSkipVerify,
        @OneOf({"passing", "warning", "critical"}) String initialStatus,
        String notes,
        @Range int successBeforePassing,
        @Range int failuresBeforeCritical,
        @Range int failuresBeforeWarning,
        @Nullable CheckRestart checkRestart,
        OnUpdate onUpdate,
        boolean expose,
        String advertise)
        implements CheckBuilder.With {}
