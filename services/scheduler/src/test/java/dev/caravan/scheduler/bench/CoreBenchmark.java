package dev.caravan.scheduler.bench;

import static dev.caravan.scheduler.world.Jobs.*;
import static dev.caravan.scheduler.world.Nodes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.cluster.Event;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.cluster.Payload;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.events.plan.Step;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Spread;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.engine.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Placements a second by the decision machine alone, on one thread: from a job's events to its plan. */
@State(Scope.Benchmark)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseSerialGC", "-Xms2g"})
@Warmup(iterations = 4, time = 2)
@Measurement(iterations = 5, time = 1)
public class CoreBenchmark {
    public enum Shape {
        PORTS,
        SPREAD,
        JOBS_OF_ONE
    }

    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final int PLACEMENTS = 15_000;

    @Param({"1000", "10000"})
    public int nodes;

    @Param
    public Shape shape;

    private Scheduler scheduler;
    private List<EventFrame> frames;

    @Test
    @EnabledIfSystemProperty(named = "benchmark", matches = "true")
    void measure() throws RunnerException {
        var options =
                new OptionsBuilder().include(CoreBenchmark.class.getName()).shouldFailOnError(true);
        assertThat(new Runner(options.build()).run()).isNotEmpty();
    }

    /** Each run fills an empty cluster, and takes long enough for this to be left out of the time. */
    @Setup(Level.Invocation)
    public void emptyCluster() {
        scheduler = new Scheduler(Duration.ofHours(1), new SplittableRandom(1));
        scheduler.onLease(new LeaseRequest.Answer(true, 1, "timeline", 0));
        scheduler.onSnapshot(
                new ClusterSnapshot(
                        "timeline",
                        0,
                        1,
                        0,
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        fleet(nodes),
                        SchedulerConfig.DEFAULT,
                        List.of()),
                NOW);
        GroupOutline group = group(shape);
        frames = IntStream.rangeClosed(1, PLACEMENTS / group.count())
                .mapToObj(number -> submission(number, group))
                .toList();
    }

    @Benchmark
    @OperationsPerInvocation(PLACEMENTS)
    public void place() {
        long placed = 0;
        for (EventFrame frame : frames) {
            scheduler.onFrame(frame, NOW);
            for (Plan plan : scheduler.advance(NOW).plans()) {
                placed += plan.steps().stream()
                        .filter(Step.Place.class::isInstance)
                        .count();
            }
        }
        assertThat(placed).isEqualTo(PLACEMENTS);
    }

    private static GroupOutline group(Shape shape) {
        GroupOutline ports = web("one", 100)
                .tasks(List.of(task("main").cpu(600).memoryMb(512).build()))
                .networks(network(port("http", 0), port("admin", 0)))
                .build();
        return switch (shape) {
            case PORTS -> ports;
            case SPREAD ->
                ports.withSpreads(List.of(new Spread("${meta.rack}", 50, List.of())))
                        .withAffinities(List.of(new Affinity("${node.datacenter}", "sim0", "=", 50)));
            case JOBS_OF_ONE -> ports.withCount(1);
        };
    }

    private static List<Node> fleet(int nodes) {
        return IntStream.range(0, nodes)
                .mapToObj(i -> node("sim-" + i)
                        .datacenter("sim" + i % 3)
                        .meta(Map.of("rack", "r" + i % 20))
                        .nodeResources(resources(32_000, 65_536, 20_000, 32_000, address("default", "198.18.0.1", "")))
                        .build())
                .toList();
    }

    /** A job with its evaluation, and the outcome of the plan before, which keeps the pipeline open. */
    private static EventFrame submission(int number, GroupOutline group) {
        JobOutline job = service("job" + number)
                .withTaskGroups(List.of(group))
                .withCreateIndex(number)
                .withJobModifyIndex(number);
        Stream<Payload> payloads = Stream.of(
                Payload.of(Kind.JOB, job),
                Payload.of(
                        Kind.EVALUATION,
                        Evaluation.pending(new EvalId("evaluation" + number), job, Trigger.JOB_REGISTER)),
                Payload.of(new PlanOutcome(1, number - 1L, null)));
        List<Event> events = payloads.map(payload -> new Event("", "", "", "", List.of(), number, false, payload))
                .toList();
        return new EventFrame("timeline", number - 1L, number, 0, 1, events);
    }
}
