package dev.caravan.model.job.connect;

import org.jspecify.annotations.Nullable;

/** A {@code gateway} block makes a service a gateway of the mesh. */
public record Gateway(
        @Nullable GatewayProxy proxy,
        @Nullable Ingress ingress,
        @Nullable Terminating terminating,
        @Nullable Mesh mesh) {}
