package dev.caravan.model.job.connect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ingress service is a service behind an ingress listener. */
public record IngressService(
        String name,
        List<String> hosts,
        @Nullable GatewayTls tls,
        @Nullable HeaderChanges requestHeaders,
        @Nullable HeaderChanges responseHeaders,
        @Nullable Integer maxConnections,
        @Nullable Integer maxPendingRequests,
        @Nullable Integer maxConcurrentRequests) {}
