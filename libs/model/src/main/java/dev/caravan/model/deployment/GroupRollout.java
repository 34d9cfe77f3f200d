package dev.caravan.model.deployment;

import dev.caravan.model.id.AllocId;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group rollout is one group's progress in a deployment. The scheduler keeps the counts. */
@RecordBuilder
public record GroupRollout(
        boolean autoRevert,
        boolean autoPromote,
        boolean promoted,
        Duration progressDeadline,
        @Nullable Instant requireProgressBy,
        int desiredCanaries,
        int desiredTotal,
        List<AllocId> placedCanaries,
        int placedAllocs,
        int healthyAllocs,
        int unhealthyAllocs)
        implements GroupRolloutBuilder.With {

    public boolean isAwaitingPromotion() {
        return desiredCanaries > 0 && !promoted;
    }
}
