package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.ledger.allocations.StatusRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.membership.MembershipRules;
import dev.caravan.ledger.plans.LeaseRules;
import dev.caravan.ledger.plans.PlanRules;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.CommitCodec;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.JobType;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.GroupOutlineBuilder;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobOutlineBuilder;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A ledger with a few things to put in it. Every commit is also replayed from its stored form, and must agree. */
final class TestLedger {
    static final URI SCHEDULER = URI.create("http://127.0.0.1:4647");

    final Random random;
    final List<Commit> commits = new ArrayList<>();
    State state = State.empty("cluster", "timeline", 0);
    private State replayed = state;
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    TestLedger(long seed) {
        random = new Random(seed);
        run(Ledger::found);
        commit(draft -> LeaseRules.bid(draft, new LeaseRequest(SCHEDULER, "first"), 0));
    }

    <R> R commit(Function<Draft, R> rule) {
        now = now.plusSeconds(1);
        var draft = new Draft(state, now, random);
        R result = draft.attempt(rule);
        Ledger.finish(draft).ifPresent(commit -> {
            state = draft.state();
            commits.add(commit);
            replayed =
                    replayed.after(CommitCodec.decode(new String(CommitCodec.encode(commit), StandardCharsets.UTF_8)));
            Kind.all()
                    .forEach(kind -> assertThat(replayed.table(kind).all().toArray())
                            .as("replayed %s", kind)
                            .isEqualTo(state.table(kind).all().toArray()));
        });
        return result;
    }

    void run(Consumer<Draft> rule) {
        commit(draft -> {
            rule.accept(draft);
            return draft;
        });
    }

    static JobOutline outline(String id, String spec) {
        GroupOutline group = GroupOutlineBuilder.builder()
                .volumes(List.of())
                .name("app")
                .count(1)
                .replacementHash(spec)
                .build();
        return JobOutlineBuilder.builder()
                .id(id)
                .namespace(Namespace.DEFAULT)
                .parentId("")
                .dispatchIdempotencyToken("")
                .type(JobType.SERVICE)
                .taskGroups(List.of(group))
                .specHash(new SpecHash(spec))
                .build();
    }

    JobOutline submit(String id, String spec) {
        return commit(draft -> JobRules.register(draft, outline(id, spec), OptionalLong.empty(), Trigger.JOB_REGISTER))
                .job();
    }

    JobOutline job(String id) {
        return state.job(new JobKey(Namespace.DEFAULT, id)).orElseThrow();
    }

    Node join(String name, String address, String process, long session) {
        var resources = new NodeResources(
                new NodeResources.Cpu(1000, 1),
                new NodeResources.Memory(1000),
                new NodeResources.Disk(1000),
                List.of(),
                20000,
                32000);
        Node node = Node.described(new NodeId(name))
                .name(name)
                .datacenter("dc1")
                .address(IpAddress.of(address))
                .nodeResources(resources)
                .build();
        return commit(draft -> MembershipRules.register(
                draft, new NodeRegistration(node, "secret", process, session, null), Invitation.TRUSTED));
    }

    Allocation placement(JobOutline job, Node node) {
        return Allocation.of(job, job.taskGroups().getFirst(), 0, node)
                .id(AllocId.random(random))
                .evalId(EvalId.random(random))
                .allocatedResources(
                        new AllocatedResources(Map.of(), new AllocatedResources.Shared(0, List.of(), List.of())))
                .build();
    }

    Allocation place(JobOutline job, Node node) {
        Allocation placed = placement(job, node);
        assertThat(send(next(basis(job), new Step.Place(placed)))).containsExactly("committed");
        return now(placed);
    }

    Allocation now(Allocation allocation) {
        return state.allocation(allocation.id()).orElseThrow();
    }

    static PlanBasis basis(JobOutline job) {
        return new PlanBasis(job.key(), job.jobModifyIndex(), Map.of(), Map.of(), Map.of());
    }

    Plan next(PlanBasis basis, Step... steps) {
        Lease lease = state.lease().orElseThrow();
        return new Plan(lease.epoch(), lease.planSequence() + 1, basis, List.of(steps));
    }

    /** The outcomes: each "committed", or a refusal. */
    List<String> send(Plan... plans) {
        int before = commits.size();
        run(draft ->
                Stream.of(plans).forEach(plan -> PlanRules.accept(draft, Json.read(Json.bytes(plan), Plan.class))));
        return commits.stream()
                .skip(before)
                .flatMap(commit -> commit.outcomes().stream())
                .map(outcome -> Objects.requireNonNullElse(outcome.refusal(), "committed"))
                .toList();
    }

    Allocation report(Allocation of, long session, long revision, ClientStatus status) {
        boolean serving = status == ClientStatus.RUNNING;
        var said = new AllocationStatus(
                of.id(), revision, status, "", Map.of("main", TaskState.PENDING), null, serving, Map.of());
        return deliver(of, new StatusReport.FromAgent(of.nodeId(), session, List.of(said)));
    }

    Allocation confirm(Allocation of, long revision, long basis, String... services) {
        var held = new Registrations(revision, basis, List.of(services), Map.of(), List.of());
        return deliver(of, new StatusReport.FromConsul(of.nodeId(), Map.of(of.id(), held)));
    }

    private Allocation deliver(Allocation of, StatusReport report) {
        run(draft -> StatusRules.accept(draft, Json.read(Json.bytes(report), StatusReport.class)));
        return now(of);
    }
}
