package dev.caravan.model.alloc;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A deployment status is an allocation's standing in its deployment.
 *
 * @param healthy null until it is judged
 * @param reason for an unhealthy one: the check or task at fault, and what was last seen
 */
public record DeploymentStatus(
        @Nullable Boolean healthy, @Nullable Instant timestamp, boolean canary, String reason, long modifyIndex) {
    public static DeploymentStatus unjudged(boolean canary) {
        return new DeploymentStatus(null, null, canary, "", 0);
    }

    public boolean isJudgedHealthy() {
        return Objects.equals(healthy, true);
    }

    public boolean isJudgedUnhealthy() {
        return Objects.equals(healthy, false);
    }
}
