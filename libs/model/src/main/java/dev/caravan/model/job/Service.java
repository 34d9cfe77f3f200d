package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A service is an entry in a service catalog. Its check_restart block is already merged into each check's. */
@RecordBuilder
public record Service(
        String name,
        @Hcl("port") String portLabel,
        List<String> tags,
        List<String> canaryTags,
        boolean enableTagOverride,
        @Default("auto") AddressMode addressMode,
        String address,
        @Hcl("check") List<Check> checks,
        Map<String, String> meta,
        Map<String, String> canaryMeta,
        Map<String, String> taggedAddresses,
        @Hcl("task") String taskName,
        @Default("require_healthy") OnUpdate onUpdate,
        @Default("consul") Provider provider,
        @Default("default") String cluster,
        String kind,
        @Nullable Weights weights,
        @Nullable Connect connect,
        @Nullable Identity identity)
        implements ServiceBuilder.With {}
