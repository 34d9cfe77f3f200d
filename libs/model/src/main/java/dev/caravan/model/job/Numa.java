package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.OneOf;
import java.util.List;

/** A {@code numa} block says how a task's cores relate to NUMA nodes. */
public record Numa(
        @Default("none") @OneOf({"none", "prefer", "require"})
        String affinity,

        List<String> devices) {}
