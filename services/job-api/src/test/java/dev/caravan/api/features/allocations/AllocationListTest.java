package dev.caravan.api.features.allocations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.plumbing.http.Page;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.ledger.state.Table;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AllocationListTest {
    private final Random random = new Random(1);

    /** Requests may come with an older state than the one before, and any page, order and filter. */
    @Test
    void keptRowsGiveWhatWritingThemAnewWould() {
        var list = new AllocationList();
        var states = new ArrayList<>(List.of(State.empty("cluster", "timeline", 0)));
        int listed = 0;
        for (int round = 0; round < 500; round++) {
            states.add(changed(states.getLast()));
            Table<Allocation> table = states.get(Math.max(0, states.size() - 1 - random.nextInt(3)))
                    .table(Kind.ALLOCATION);
            long hidden = random.nextInt(10);
            var request = new Page.Request(
                    random.nextInt(3) * 4,
                    random.nextBoolean() ? "" : "3.a",
                    random.nextBoolean(),
                    it -> ((Allocation) it).createIndex() != hidden);

            Page expected = Page.oldestFirst(
                    table.all().filter(it -> it.namespace().equals("web")),
                    Allocation::createIndex,
                    it -> it.id().value(),
                    AllocationStub::of,
                    request);
            assertThat(Json.bytes(list.page(table, "web"::equals, request)))
                    .asString()
                    .isEqualTo(Json.text(expected));
            listed += expected.items().size();
        }
        assertThat(listed).isGreaterThan(1000);
    }

    private State changed(State state) {
        var draft = new Draft(state, Instant.EPOCH, random);
        for (int changes = random.nextInt(5); changes > 0; changes--) {
            Allocation allocation = AllocationBuilder.builder()
                    .id(new AllocId("a" + random.nextInt(40)))
                    .namespace(random.nextInt(4) == 0 ? "other" : "web")
                    .jobId("shop")
                    .nodeId(new NodeId("birch"))
                    .taskStates(Map.of())
                    .createIndex(random.nextInt(1, 10))
                    .modifyIndex(draft.index())
                    .build();
            if (random.nextInt(3) == 0) {
                draft.remove(Kind.ALLOCATION, allocation, Cause.COLLECTED);
            } else {
                draft.put(Kind.ALLOCATION, allocation, Cause.PLAN_RESULT);
            }
        }
        return draft.state();
    }
}
