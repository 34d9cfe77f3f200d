package dev.caravan.api.features.why;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.Jobs;
import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocMetricsBuilder;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WhyTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Random random = new Random(1);
    private State state = State.empty("c", "t", 0);
    private JobRules.Result registered;

    @BeforeEach
    void submit() {
        commit(draft -> registered = JobRules.register(
                draft, Jobs.holding("web", "a").outline(), OptionalLong.empty(), Trigger.JOB_REGISTER));
    }

    private void commit(Consumer<Draft> rule) {
        var draft = new Draft(state, START, random);
        Ledger.found(draft);
        rule.accept(draft);
        Ledger.finish(draft).ifPresent(_ -> state = draft.state());
    }

    private void evaluated(Map<String, AllocMetrics> failures) {
        commit(draft -> EvaluationRules.put(
                draft, registered.evaluation().withStatus(EvalStatus.COMPLETE).withFailedTgAllocs(failures)));
    }

    private void placed(String nodeName, UnaryOperator<AllocationBuilder> change) {
        JobOutline job = registered.job();
        Node node = Node.described(new NodeId(nodeName)).name(nodeName).build();
        AllocationBuilder running = Allocation.of(job, job.taskGroups().getFirst(), 0, node)
                .id(AllocId.random(random))
                .clientStatus(ClientStatus.RUNNING)
                .taskStates(Map.of("main", TaskState.PENDING.withState(TaskState.Phase.RUNNING)));
        commit(draft -> draft.put(Kind.ALLOCATION, change.apply(running).build(), Cause.PLAN_RESULT));
    }

    private Why why() {
        return Why.of(state, state.job(registered.job().key()).orElseThrow(), START.plusSeconds(60));
    }

    @Test
    void aHealthyJobHasNothingInItsWay() {
        evaluated(Map.of());
        placed("birch", it -> it);
        assertThat(why().ok()).isTrue();
        assertThat(why().summary()).isEqualTo("1 of 1 running");
    }

    @Test
    void aStoredJobRunsOnWithoutWhatIsNotSupportedAndSaysSo() {
        Job plain = Jobs.holding("web", "a").job();
        Job spec = Json.read(
                Json.text(plain)
                        .replaceFirst("\"Devices\":(null|\\[])", "\"Devices\":[{\"Name\":\"nvidia/gpu\",\"Count\":1}]")
                        .replaceFirst("\"Cluster\":\"default\"", "\"Cluster\":\"other\""),
                Job.class);
        JobOutline stored = registered.job();
        JobOutline fresh = Outlines.of(spec, stored.specHash());
        evaluated(Map.of());
        placed("birch", it -> it);

        assertThat(fresh.taskGroups().getFirst().devices()).containsExactly("nvidia/gpu");
        assertThat(Outlines.derivedFrom(stored, fresh).taskGroups().getFirst().devices())
                .isEmpty();
        assertThat(Outlines.derivedFrom(fresh, fresh)).isEqualTo(fresh);
        assertThat(why().withIgnoredSettings(stored, plain).ok()).isTrue();
        assertThat(why().withIgnoredSettings(stored, spec).obstacles())
                .extracting(Obstacle::text)
                .containsExactly(
                        "the job runs without its device nvidia/gpu, which is not supported",
                        "the job runs without its service.cluster, which is not supported");
    }

    @Test
    void anAbsentSchedulerIsNamed() {
        assertThat(why().obstacles()).extracting(Obstacle::text).containsExactly("no scheduler has answered for 60 s");
    }

    @Test
    void theSchedulersReasonsAreToldWithTheirNodes() {
        var reason = new AllocMetrics.Reason("port 8500 is reserved", 7, List.of("birch"), "choose another");
        evaluated(Map.of(
                "app", AllocMetricsBuilder.builder().reasons(List.of(reason)).build()));
        assertThat(why().obstacles())
                .containsExactly(new Obstacle(
                        Obstacle.Stage.PLACEMENT, "app", reason.text(), 7, reason.nodes(), reason.remedy()));
    }

    @Test
    void aFailedPreparationIsToldByItsOwnEventAndNotByAnEarlierExit() {
        evaluated(Map.of());
        TaskState failed = TaskState.PENDING
                .withState(TaskState.Phase.DEAD)
                .withFailed(true)
                .withEvents(List.of(
                        TaskEvent.of("Terminated", START, "Exit Code: 1"),
                        TaskEvent.of("Restarting", START, "in 1s"),
                        TaskEvent.of("Template", START, "too much output"),
                        TaskEvent.of("Not Restarting", START, "Error was unrecoverable")));
        placed("a", it -> it.clientStatus(ClientStatus.FAILED).taskStates(Map.of("main", failed)));

        assertThat(why().obstacles().getFirst().text()).isEqualTo("task \"main\" failed: too much output");
    }

    @Test
    void aStartFailureOnManyNodesIsToldOnceByItsCause() {
        evaluated(Map.of());
        List<TaskEvent> events = List.of(
                TaskEvent.of("Driver Failure", START, "no such image"),
                TaskEvent.of("Not Restarting", START, "out of attempts"));
        var failed = Map.of(
                "main",
                TaskState.PENDING
                        .withState(TaskState.Phase.DEAD)
                        .withFailed(true)
                        .withEvents(events));
        Stream.of("a", "b", "c", "d")
                .forEach(node ->
                        placed(node, it -> it.clientStatus(ClientStatus.FAILED).taskStates(failed)));

        Obstacle first = why().obstacles().getFirst();
        assertThat(first.text()).isEqualTo("task \"main\" failed: no such image");
        assertThat(first.nodes()).containsExactly("a", "b", "c");
        assertThat(first.nodeCount()).isEqualTo(4);
        assertThat(why().obstacles())
                .hasSize(2)
                .last()
                .extracting(Obstacle::text)
                .asString()
                .contains("not replaced");
    }

    @Test
    void refusalsAndFailingChecksAreQuoted() {
        evaluated(Map.of());
        var checks = Map.of(
                new CheckKey("1"), new CheckResult("fine", CheckStatus.PASSING, START, "200 OK"),
                new CheckKey("2"), new CheckResult("ready", CheckStatus.CRITICAL, START, "404 Not Found"));
        var refusal = new Registrations.Refusal("admin", null, "Permission denied", START);
        placed("birch", it -> it.registrations(new Registrations(1, 0, List.of("web"), checks, List.of(refusal))));
        assertThat(why().obstacles())
                .extracting(Obstacle::text)
                .containsExactly("service \"admin\": Permission denied", "check \"ready\" is critical: 404 Not Found");
    }

    @Test
    void aFirewallThatCannotBeRepairedIsTheNodesFaultAndNotTheTasks() {
        evaluated(Map.of());
        var broken = new CheckResult("Firewall", CheckStatus.CRITICAL, START, "iptables-restore failed");
        placed("birch", it -> it.agentChecks(Map.of(CheckKey.FIREWALL, broken)));
        assertThat(why().obstacles()).singleElement().satisfies(it -> {
            assertThat(it.text()).isEqualTo("iptables-restore failed");
            assertThat(it.remedy()).startsWith("mend iptables on the node");
        });
    }

    @Test
    void aDrainSaysWhatEachAllocationWaitsForAndNamesOnlyVisibleJobs() {
        evaluated(Map.of());
        Node birch = Node.described(new NodeId("birch"))
                .name("birch")
                .drainStrategy(new Drain(Duration.ZERO, false, null, START))
                .build();
        commit(draft -> draft.put(Kind.NODE, birch, Cause.NODE_DRAIN));
        placed("birch", it -> it);
        placed("birch", it -> it.nextAllocation(new AllocId("failed")).name("web.app[1]"));

        DrainWhy drain = DrainWhy.of(state, birch, _ -> true, START);

        assertThat(drain.remaining()).isEqualTo(2);
        assertThat(drain.jobs().getFirst().obstacles())
                .isEqualTo(why().obstacles())
                .extracting(Obstacle::text)
                .containsExactlyInAnyOrder(
                        "it waits its turn: migrate.max_parallel is 1",
                        "it runs on, because its replacement has ended and no other runs yet; the drain has no deadline");
        assertThat(DrainWhy.of(state, birch, _ -> false, START).jobs()).isEmpty();
    }
}
