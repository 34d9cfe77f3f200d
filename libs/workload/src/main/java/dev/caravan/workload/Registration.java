package dev.caravan.workload;

import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Weights;
import dev.caravan.workload.address.Endpoint;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A registration is a service instance with its checks, as its catalog is to hold it.
 *
 * @param task null for a group-level service
 * @param tags the canary tags while the allocation is a canary that has some; likewise {@code meta}
 */
@RecordBuilder
public record Registration(
        ServiceId id,
        Provider provider,
        @Nullable String task,
        String name,
        Endpoint endpoint,
        List<String> tags,
        Map<String, String> meta,
        Map<String, Endpoint> taggedAddresses,
        @Nullable Weights weights,
        boolean enableTagOverride,
        String kind,
        List<ResolvedCheck> checks,
        MeshRole mesh) {}
