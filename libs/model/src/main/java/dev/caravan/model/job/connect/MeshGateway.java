package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.OneOf;

/** A {@code mesh_gateway} block says how an upstream in another datacenter is reached. */
public record MeshGateway(
        @OneOf({"local", "remote", "none"}) String mode) {}
