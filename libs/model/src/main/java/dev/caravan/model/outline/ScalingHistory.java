package dev.caravan.model.outline;

import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scaling history holds the latest requests to scale a job's groups, newest first. */
public record ScalingHistory(JobKey job, List<Entry> entries) {
    /** @param count null if an autoscaler only left a message */
    public record Entry(
            String group,
            long time,
            @Nullable Integer count,
            int previousCount,
            String message,
            boolean error,
            Map<String, Object> meta,
            @Nullable EvalId evalId) {}
}
