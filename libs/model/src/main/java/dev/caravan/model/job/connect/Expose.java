package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.Hcl;
import java.util.List;

/** An {@code expose} block lists paths that a proxy serves outside the mesh. */
public record Expose(@Hcl("path") List<ExposePath> paths) {}
