package dev.caravan.api.features.why;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** This class finds the obstacles that a job's evaluations tell of. */
final class SchedulingObstacles {
    private static final Duration OVERDUE = Duration.ofSeconds(5);

    private SchedulingObstacles() {}

    static Stream<Obstacle> of(State state, JobOutline job, Instant now) {
        List<Evaluation> newestFirst = state.table(Kind.EVALUATION)
                .ofJob(job.key())
                .filter(it -> it.createIndex() >= job.createIndex() && it.status() != EvalStatus.CANCELED)
                .sorted(Comparator.comparingLong(Evaluation::modifyIndex).reversed())
                .toList();
        Optional<Evaluation> ended =
                newestFirst.stream().filter(it -> it.status().isTerminal()).findFirst();
        // A blocked evaluation is kept up to date, where one that has ended tells how things stood then.
        Optional<Evaluation> failures = newestFirst.stream()
                .filter(it -> it.status() == EvalStatus.BLOCKED)
                .findFirst()
                .or(() -> ended);
        return Stream.of(
                        newestFirst.stream()
                                .filter(it -> it.status() == EvalStatus.PENDING && it.waitUntil() == null)
                                .min(Comparator.comparingLong(Evaluation::createIndex))
                                .map(it -> unanswered(it, now))
                                .stream(),
                        ended
                                .filter(it -> it.status() == EvalStatus.FAILED)
                                .map(it -> Obstacle.of(Obstacle.Stage.EVALUATION, "", it.statusDescription(), ""))
                                .stream(),
                        failures.stream()
                                .flatMap(it -> it.failedTgAllocs().entrySet().stream())
                                .flatMap(SchedulingObstacles::unplaced))
                .flatMap(found -> found);
    }

    private static Obstacle unanswered(Evaluation pending, Instant now) {
        Duration age = Duration.between(Nanos.toInstant(pending.createTime()), now);
        return age.compareTo(OVERDUE) < 0
                ? Obstacle.of(Obstacle.Stage.EVALUATION, "", "the scheduler is about to look at it", "")
                : Obstacle.of(
                        Obstacle.Stage.EVALUATION,
                        "",
                        "no scheduler has answered for " + age.toSeconds() + " s",
                        "check that a scheduler runs, and that it reaches job-api and Kafka");
    }

    private static Stream<Obstacle> unplaced(Map.Entry<String, AllocMetrics> failure) {
        return failure.getValue().reasons().stream()
                .map(it -> new Obstacle(
                        Obstacle.Stage.PLACEMENT,
                        failure.getKey(),
                        it.text(),
                        it.nodeCount(),
                        it.nodes(),
                        it.remedy()));
    }
}
