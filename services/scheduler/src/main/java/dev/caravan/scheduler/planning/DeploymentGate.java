package dev.caravan.scheduler.planning;

import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.id.DeploymentId;
import org.jspecify.annotations.Nullable;

/**
 * A deployment gate says what the current version's deployment allows one group.
 *
 * @param joins the deployment that new allocations of the current version join
 * @param desiredCanaries 0 once they are promoted
 */
record DeploymentGate(@Nullable DeploymentId joins, DeploymentPhase phase, int desiredCanaries) {
    /** With no deployment, all is allowed, as after one that succeeded. */
    static DeploymentGate of(@Nullable Deployment deployment, String group) {
        GroupRollout rollout =
                deployment == null ? null : deployment.taskGroups().get(group);
        if (deployment == null || rollout == null) {
            return new DeploymentGate(null, DeploymentPhase.SUCCESSFUL, 0);
        }
        return new DeploymentGate(
                deployment.status().isActive() ? deployment.id() : null,
                deployment.status(),
                rollout.isAwaitingPromotion() ? rollout.desiredCanaries() : 0);
    }

    /** Returns whether only canaries may run the current version. */
    boolean isCanaryOnly() {
        return desiredCanaries > 0;
    }

    /** Returns how many canaries there should be now. */
    int canaries() {
        return phase.isActive() ? desiredCanaries : 0;
    }

    boolean allowsReplacing() {
        return !isCanaryOnly() && (phase == DeploymentPhase.RUNNING || phase == DeploymentPhase.SUCCESSFUL);
    }

    /**
     * Returns whether an allocation that ends is followed by its own version, so that a doubtful one cannot spread by
     * mishap.
     */
    boolean keepsVersions() {
        return !allowsReplacing();
    }

    /** Returns why slots that were empty stay so, if they do. */
    @Nullable
    String holdOnNewInstances() {
        if (pause() != null || !isCanaryOnly()) {
            return pause();
        }
        return phase.isActive() ? "the canaries are not promoted yet" : "the canaries were never promoted";
    }

    /** Returns why not even a canary may start, if none may. */
    @Nullable
    String pause() {
        return phase == DeploymentPhase.PAUSED ? "the deployment is paused" : null;
    }
}
