package dev.caravan.api.features.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.Jobs;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.features.stream.EventSubscription;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ListsTest {
    private static final Submission WEB = Jobs.holding("web", "hush");
    private static final IpAddress ADDRESS = IpAddress.of("10.0.0.1");
    private static final Node NODE = Node.described(new NodeId("n1"))
            .name("birch")
            .datacenter("dc1")
            .address(ADDRESS)
            .nodeResources(new NodeResources(
                    new NodeResources.Cpu(1000, 1),
                    new NodeResources.Memory(1000),
                    new NodeResources.Disk(1000),
                    List.of(),
                    20_000,
                    32_000))
            .build();
    private static final Selection ALL = Selection.of(_ -> true);
    private static final Listing.Request FIRST = Listing.Request.of("", "", 1, 50);

    private final List<Commit> commits = new ArrayList<>();
    private State state = State.empty("cluster", "timeline", 0);

    @Test
    void pagesHoldEachMatchOnceAndCountEveryStatus() {
        IntStream.range(0, 25)
                .forEach(index -> commit(
                        allocation(index).withClientStatus(index < 5 ? ClientStatus.FAILED : ClientStatus.RUNNING)));

        List<Listing<AllocationRow>> pages = IntStream.rangeClosed(1, 4)
                .mapToObj(page ->
                        AllocationRow.list(state, ALL, Listing.Request.of(" BIRCH  web.app ", "running", page, 8)))
                .toList();
        assertThat(pages.subList(0, 3).stream().flatMap(it -> it.rows().stream()))
                .hasSize(20)
                .doesNotHaveDuplicates();
        assertThat(pages.get(3)).as("past the end").isEqualTo(pages.get(2));
        assertThat(pages.getFirst().counts()).isEqualTo(Map.of("failed", 5L, "running", 20L));
        assertThat(AllocationRow.list(state, ALL, Listing.Request.of("birch cedar", "", 1, 8))
                        .total())
                .isZero();
        assertThatThrownBy(() -> Listing.Request.of("a ".repeat(17), "", 1, 8))
                .hasMessageContaining("at most 16 words");
    }

    @Test
    void anotherNamespacesWorkTakesRoomOnTheMapButIsNamedNowhere() {
        commit(allocation(0));
        commit(allocation(1).withNamespace("other"));
        commit(allocation(2).withClientStatus(ClientStatus.COMPLETE));
        var mine = Selection.of("default"::equals);

        NodeRow node = NodeRow.overview(state, mine, FIRST).nodes().rows().getFirst();
        assertThat(node.memory()).isEqualTo(new NodeRow.Share(400, 1000));
        assertThat(node.allocations()).extracting(it -> it.id().value()).containsExactly("a0");
        var byId = new Selection(mine.namespaces(), Optional.empty(), "", "", "a1");
        assertThat(AllocationRow.list(state, byId, FIRST).total()).isZero();
        assertThat(board(ServiceBoard.EMPTY, byId).instances("", FIRST).total()).isZero();
        assertThat(Json.text(EventPage.of(
                        1, 3, commits, EventSubscription.of(List.of(), mine.namespaces(), () -> Access.ALL), FIRST)))
                .contains("\"a0\"")
                .doesNotContain("\"a1\"");
    }

    @Test
    void anInstancePassesOnlyOnceConsulHoldsItAndItsCheckHasPassed() {
        commit(allocation(0));
        ServiceBoard first = board(ServiceBoard.EMPTY, ALL);
        ServiceInstance wanted = first.instances("web", FIRST).rows().getFirst();
        assertThat(wanted.standing()).isEqualTo(ServiceInstance.Standing.PENDING);
        assertThat(wanted.checks().getFirst().probe()).as("without its query").isEqualTo("GET http://10.0.0.1:20000/");

        var passed =
                Map.of(wanted.checks().getFirst().key(), new CheckResult("up", CheckStatus.PASSING, Instant.EPOCH, ""));
        var refusal = new Registrations.Refusal("web", null, "Permission denied", Instant.EPOCH);
        Map.of(
                        new Registrations(1, 0, List.of(wanted.id()), Map.of(), List.of()),
                                ServiceInstance.Standing.PENDING,
                        new Registrations(1, 0, List.of(), passed, List.of()), ServiceInstance.Standing.PENDING,
                        new Registrations(1, 0, List.of(), Map.of(), List.of(refusal)),
                                ServiceInstance.Standing.REFUSED,
                        new Registrations(1, 0, List.of(wanted.id()), passed, List.of()),
                                ServiceInstance.Standing.PASSING)
                .forEach((reported, standing) -> {
                    commit(allocation(0).withRegistrations(reported));
                    assertThat(first.specsNeededAt(state, ALL)).isEmpty();
                    assertThat(board(first, ALL).services(FIRST).rows())
                            .extracting(ServiceBoard.Service::standing)
                            .containsExactly(standing);
                });
    }

    @Test
    void historyEndsWhereCommitsAreNoLongerRetained() {
        IntStream.range(0, 6).forEach(index -> commit(allocation(index)));
        var subscription = EventSubscription.of(List.of("Allocation"), _ -> true, () -> Access.ALL);

        EventPage middle = EventPage.of(3, 4, commits.subList(2, 6), subscription, FIRST);
        assertThat(middle.commits()).extracting(EventPage.Entry::index).containsExactly(4L, 3L);
        assertThat(middle.exhausted()).isFalse();
        assertThat(EventPage.of(2, 4, commits.subList(2, 6), subscription, FIRST)
                        .exhausted())
                .isTrue();
    }

    private ServiceBoard board(ServiceBoard earlier, Selection selection) {
        return earlier.at(state, selection, Map.of(WEB.outline().specHash(), WEB.job()));
    }

    private void commit(Allocation allocation) {
        var draft = new Draft(state, Instant.EPOCH, new Random(1));
        draft.put(Kind.NODE, NODE, Cause.NODE_EVENT);
        draft.put(Kind.ALLOCATION, allocation, Cause.ALLOCATION_UPDATED);
        commits.add(Ledger.finish(draft).orElseThrow());
        state = draft.state();
    }

    private static Allocation allocation(int index) {
        var share = new AllocatedResources.TaskShare(
                new AllocatedResources.Cpu(100, List.of()), new AllocatedResources.Memory(200, 0), List.of());
        var port = new AllocatedPort("http", 20_000 + index, 0, ADDRESS, "default");
        return Allocation.of(WEB.outline(), WEB.outline().taskGroups().getFirst(), index, NODE)
                .id(new AllocId("a" + index))
                .evalId(new EvalId("e"))
                .allocatedResources(new AllocatedResources(
                        Map.of("main", share), new AllocatedResources.Shared(0, List.of(), List.of(port))))
                .clientStatus(ClientStatus.RUNNING)
                .groupServing(true)
                .build();
    }
}
