package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.Range;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sidecar's {@code proxy} block holds its settings. */
public record SidecarProxy(
        String localServiceAddress,
        @Range(max = 65_535) int localServicePort,
        @Nullable Expose expose,
        List<Upstream> upstreams,
        @Nullable TransparentProxy transparentProxy,
        Map<String, Object> config) {}
