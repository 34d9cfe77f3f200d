package dev.caravan.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiDeployment;
import dev.caravan.cli.api.ApiEvaluation;
import dev.caravan.cli.api.UnplacedGroup;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RolloutProgressTest {
    private static final SortedMap<String, UnplacedGroup> NO_ROOM = new TreeMap<>(
            Map.of("app", new UnplacedGroup(1, 0, new TreeMap<>(), new TreeMap<>(Map.of("memory", 1)), List.of())));
    private static final ApiEvaluation DONE = evaluation("complete", new TreeMap<>());
    private static final List<ApiEvaluation> BLOCKED =
            List.of(evaluation("complete", NO_ROOM), evaluation("blocked", NO_ROOM));

    @Test
    void aDeploymentDecidesEvenIfItsAllocationsRun() {
        ApiAllocation running = allocation(1, "run", "running", null);

        assertThat(outcome(List.of(DONE), "running", running)).isEmpty();
        assertThat(outcome(List.of(DONE), "successful", running)).contains(RolloutOutcome.SUCCEEDED);
        assertThat(outcome(List.of(DONE), "failed", running)).contains(RolloutOutcome.FAILED);
        assertThat(outcome(List.of(DONE), "cancelled", running)).contains(RolloutOutcome.FAILED);
    }

    @Test
    void withoutADeploymentAJobMustStart() {
        assertThat(outcome(List.of(evaluation("pending", new TreeMap<>())), null))
                .isEmpty();
        assertThat(outcome(List.of(DONE), null, allocation(1, "run", "pending", null)))
                .isEmpty();
        assertThat(outcome(List.of(DONE), null, allocation(1, "run", "failed", null)))
                .contains(RolloutOutcome.FAILED);
        assertThat(outcome(
                        List.of(DONE),
                        null,
                        allocation(0, "run", "failed", null),
                        allocation(1, "run", "complete", null)))
                .contains(RolloutOutcome.SUCCEEDED);
    }

    @Test
    void aJobIsUnplacedOnlyOnceNothingCouldStillMakeRoom() {
        assertThat(outcome(BLOCKED, "running", allocation(0, "stop", "running", true)))
                .isEmpty();
        assertThat(outcome(BLOCKED, "running", allocation(1, "run", "running", null)))
                .isEmpty();
        assertThat(outcome(BLOCKED, "running", allocation(1, "run", "running", true)))
                .contains(RolloutOutcome.UNPLACED);
        assertThat(outcome(List.of(evaluation("complete", NO_ROOM)), null)).contains(RolloutOutcome.UNPLACED);
    }

    private static Optional<RolloutOutcome> outcome(
            List<ApiEvaluation> evaluations, String deployment, ApiAllocation... allocations) {
        ApiDeployment rollout =
                deployment == null ? null : new ApiDeployment("d", 1, 1, deployment, "", new TreeMap<>());
        return new RolloutProgress("web", 1, evaluations.getFirst(), evaluations, rollout, List.of(allocations))
                .outcome();
    }

    private static ApiEvaluation evaluation(String status, SortedMap<String, UnplacedGroup> failures) {
        return new ApiEvaluation("e", status, "", "", failures, 1, 1, 0);
    }

    private static ApiAllocation allocation(long version, String desired, String status, Boolean healthy) {
        String json = """
                {"JobVersion": %d, "DesiredStatus": "%s", "ClientStatus": "%s", "NextAllocation": "",
                 "DeploymentStatus": {"Healthy": %s}}""";
        return Json.read(json.formatted(version, desired, status, healthy), ApiAllocation.class);
    }
}
