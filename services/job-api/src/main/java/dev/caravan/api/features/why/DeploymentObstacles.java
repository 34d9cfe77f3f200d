package dev.caravan.api.features.why;

import dev.caravan.ledger.state.State;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** This class tells where the current version's deployment stands, unless it has succeeded. */
final class DeploymentObstacles {
    private DeploymentObstacles() {}

    static Stream<Obstacle> of(State state, JobOutline job) {
        return state.table(Kind.DEPLOYMENT)
                .ofJob(job.key())
                .filter(it -> it.jobCreateIndex() == job.createIndex() && it.jobVersion() == job.version())
                .flatMap(DeploymentObstacles::of);
    }

    private static Stream<Obstacle> of(Deployment deployment) {
        String id = deployment.id().value().substring(0, 8);
        return switch (deployment.status()) {
            case SUCCESSFUL, CANCELLED -> Stream.empty();
            case FAILED ->
                Stream.of(obstacle(
                        "", deployment.statusDescription(), "submit a mended version, or run `nomad job revert`"));
            case PAUSED ->
                Stream.of(obstacle("", "the deployment is paused", "`caravan deployment resume " + id + "`"));
            case RUNNING ->
                new TreeMap<>(deployment.taskGroups())
                        .entrySet().stream().flatMap(it -> progress(id, it.getKey(), it.getValue()).stream());
        };
    }

    private static Optional<Obstacle> progress(String id, String group, GroupRollout rollout) {
        if (rollout.isAwaitingPromotion()
                && !rollout.autoPromote()
                && rollout.healthyAllocs() >= rollout.desiredCanaries()) {
            return Optional.of(obstacle(
                    group,
                    "its canaries are healthy, and wait to be promoted",
                    "`caravan deployment promote " + id + "`"));
        }
        int wanted = rollout.isAwaitingPromotion() ? rollout.desiredCanaries() : rollout.desiredTotal();
        return rollout.healthyAllocs() >= wanted
                ? Optional.empty()
                : Optional.of(obstacle(
                        group,
                        "%d of %d %s have stayed healthy for min_healthy_time"
                                .formatted(
                                        rollout.healthyAllocs(),
                                        wanted,
                                        rollout.isAwaitingPromotion() ? "canaries" : "allocations"),
                        ""));
    }

    private static Obstacle obstacle(String group, String text, String remedy) {
        return Obstacle.of(Obstacle.Stage.DEPLOYMENT, group, text, remedy);
    }
}
