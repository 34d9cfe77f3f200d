package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.Hcl;
import java.util.List;

/** A {@code terminating} block asks for a gateway out of the mesh. */
public record Terminating(@Hcl("service") List<LinkedService> services) {}
