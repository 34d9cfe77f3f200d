package dev.caravan.model.outline;

import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Lifecycle;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task outline is what the scheduler needs of a task.
 *
 * @param driver empty for a stock mesh proxy, which the node runs as it can
 */
@RecordBuilder
public record TaskOutline(
        String name,
        String driver,
        long cpu,
        int cores,
        long memoryMb,
        long memoryMaxMb,
        List<NetworkOutline> networks,
        List<Constraint> constraints,
        List<Affinity> affinities,
        @Nullable Lifecycle lifecycle)
        implements TaskOutlineBuilder.With {}
