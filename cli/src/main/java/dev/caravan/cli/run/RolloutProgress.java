package dev.caravan.cli.run;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiDeployment;
import dev.caravan.cli.api.ApiEvaluation;
import dev.caravan.cli.api.UnplacedGroup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This record is the state of a rollout at one moment. {@code own} is the evaluation that the submission made. */
record RolloutProgress(
        String jobId,
        long version,
        ApiEvaluation own,
        List<ApiEvaluation> evaluations,
        @Nullable ApiDeployment deployment,
        List<ApiAllocation> allocations) {

    /**
     * Returns empty while there is more to wait for. With no deployment, a job has succeeded once all of it has
     * started.
     */
    Optional<RolloutOutcome> outcome() {
        if (own.status().equals("pending")) {
            return Optional.empty();
        }
        if (own.status().equals("failed")) {
            return Optional.of(RolloutOutcome.FAILED);
        }
        if (deployment != null) {
            return switch (deployment.status()) {
                case "successful" -> Optional.of(RolloutOutcome.SUCCEEDED);
                case "failed", "cancelled" -> Optional.of(RolloutOutcome.FAILED);
                default -> unplaced().isEmpty() || isMoving() ? Optional.empty() : Optional.of(RolloutOutcome.UNPLACED);
            };
        }
        if (current()
                .anyMatch(allocation ->
                        allocation.hasFailed() && allocation.nextAllocation().isEmpty())) {
            return Optional.of(RolloutOutcome.FAILED);
        }
        return isMoving()
                ? Optional.empty()
                : Optional.of(unplaced().isEmpty() ? RolloutOutcome.SUCCEEDED : RolloutOutcome.UNPLACED);
    }

    /** Returns whether the next moment could not overturn an outcome. */
    boolean isFinal(RolloutOutcome outcome) {
        return outcome == RolloutOutcome.FAILED || (outcome == RolloutOutcome.SUCCEEDED && deployment != null);
    }

    /** A system job's failures block no evaluation, so with no deployment the submission's own count too. */
    Map<String, UnplacedGroup> unplaced() {
        Map<String, UnplacedGroup> waiting = ApiEvaluation.unplaced(evaluations);
        boolean latest = evaluations.stream().noneMatch(other -> other.createIndex() > own.createIndex());
        return waiting.isEmpty() && deployment == null && latest ? own.failedTgAllocs() : waiting;
    }

    /** Returns the allocations of this version that went wrong or, failing any, those that never became healthy. */
    List<ApiAllocation> failedAllocations() {
        List<ApiAllocation> wrong = current()
                .filter(allocation ->
                        allocation.hasFailed() || allocation.health().equals("unhealthy"))
                .toList();
        return wrong.isEmpty()
                ? current().filter(allocation -> allocation.health().isEmpty()).toList()
                : wrong;
    }

    private Stream<ApiAllocation> current() {
        return allocations.stream().filter(allocation -> allocation.jobVersion() == version);
    }

    private boolean isMoving() {
        return allocations.stream().anyMatch(allocation -> !allocation.isWanted() && allocation.isActive())
                || current()
                        .filter(allocation -> allocation.isWanted() && allocation.isActive())
                        .anyMatch(allocation -> allocation.clientStatus().equals("pending")
                                || (deployment != null && allocation.health().isEmpty()));
    }
}
