package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.assignment.AssignmentsSnapshot;
import dev.caravan.events.assignment.Revisions;
import dev.caravan.events.chain.Chain;
import dev.caravan.events.cluster.Event;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.feed.AssignmentFeed;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.publish.Assignments;
import dev.caravan.ledger.publish.MessageSplitter;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever Kafka loses, doubles or garbles, a reader ends with the committed view, and never goes back in time. */
class DeliveryPropertyTest {
    private static final MessageSplitter TINY = new MessageSplitter(2000, Json::bytes);

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anAgentConvergesOnTheCommittedAssignments(int seed) throws Exception {
        var ledger = new TestLedger(seed);
        Node birch = ledger.join("birch", "10.0.0.1", "p", 0);
        var start = Assignments.snapshot(ledger.state, Set.of());
        int before = ledger.commits.size();
        churn(ledger, List.of(birch, ledger.join("cedar", "10.0.0.2", "p", 0)));
        Map<AllocId, Long> wanted = ledger.state
                .table(Kind.ALLOCATION)
                .all()
                .filter(it -> !it.isSettled())
                .collect(Collectors.toMap(Allocation::id, Allocation::modifyIndex));

        var follower = new Follower(wanted);
        // The first two snapshots are those of a start; only a repair gets to see the end.
        var asked = new AtomicInteger();
        var source = new AssignmentFeed.Source() {
            @Override
            public AssignmentsSnapshot assignments(Set<NodeId> nodes) {
                return asked.incrementAndGet() <= 2 ? start : Assignments.snapshot(ledger.state, nodes);
            }

            @Override
            public Revisions revisions(Set<NodeId> nodes) {
                return Assignments.revisions(ledger.state, nodes);
            }
        };
        boolean lossy = seed % 2 == 1;
        try (var feed = new AssignmentFeed(Set.of(), source, follower)) {
            feed.start();
            feed.deliver(null, new byte[0]);
            List<AssignmentUpdate> updates = ledger.commits.stream()
                    .skip(before)
                    .flatMap(commit -> Assignments.updates("timeline", commit, "", TINY).stream())
                    .toList();
            for (int i = 0; i < updates.size(); i++) {
                AssignmentUpdate update = updates.get(i);
                boolean spoiled = lossy && i == updates.size() / 3;
                if (!spoiled || seed % 4 == 1) {
                    feed.deliver(update.nodeId().value(), spoiled ? new byte[] {'{'} : Json.bytes(update));
                }
                AssignmentUpdate echo = updates.get(ledger.random.nextInt(i + 1));
                if (!lossy) {
                    feed.deliver(echo.nodeId().value(), Json.bytes(echo));
                }
            }
            assertThat(follower.converged.await(60, TimeUnit.SECONDS)).isTrue();
        }
        assertThat(follower.wentBack).isFalse();
        assertThat(asked.get() > 2).as("repaired over HTTP").isEqualTo(lossy);
    }

    @Test
    void everyCommitsFramesChainAndSurviveJson() {
        var ledger = new TestLedger(7);
        churn(ledger, List.of(ledger.join("birch", "10.0.0.1", "p", 0)));
        var chain = new Chain<EventFrame>("timeline", 0);
        int split = 0;
        for (Commit commit : ledger.commits) {
            var received = new ArrayList<Event>();
            for (EventFrame sent : PublicEvents.frames("timeline", commit, TINY)) {
                EventFrame frame = Json.read(Json.bytes(sent), EventFrame.class);
                split += frame.part();
                if (chain.offer(frame.link(), frame) instanceof Chain.Next<EventFrame>(var parts)) {
                    parts.forEach(part -> received.addAll(part.events()));
                }
            }
            assertThat(received).isEqualTo(PublicEvents.of(commit));
        }
        assertThat(chain.index()).isEqualTo(ledger.state.index());
        assertThat(split).isPositive();
    }

    private static void churn(TestLedger ledger, List<Node> nodes) {
        var placed = new ArrayList<Allocation>();
        for (int step = 0; step < 40; step++) {
            JobOutline job = ledger.submit("job" + ledger.random.nextInt(3), "spec" + ledger.random.nextInt(2));
            placed.add(ledger.place(job, nodes.get(step % nodes.size())));
            Allocation some = placed.get(ledger.random.nextInt(placed.size()));
            switch (ledger.random.nextInt(8)) {
                case 0 -> ledger.commit(draft -> JobRules.stop(draft, job.key(), ledger.random.nextBoolean(), false));
                case 1, 2 -> ledger.report(some, 1, step + 1, ClientStatus.COMPLETE);
                default -> ledger.report(some, 1, step + 1, ClientStatus.RUNNING);
            }
        }
    }

    private static final class Follower implements AssignmentListener {
        final CountDownLatch converged = new CountDownLatch(1);
        final AtomicBoolean wentBack = new AtomicBoolean();
        private final Map<NodeId, NodeView> views = new HashMap<>();
        private final Map<AllocId, Long> newest = new HashMap<>();
        private final Map<AllocId, Long> wanted;

        Follower(Map<AllocId, Long> wanted) {
            this.wanted = wanted;
        }

        @Override
        public void replaced(List<NodeView> nodes) {
            nodes.forEach(view -> changed(view, List.copyOf(view.allocations().values())));
        }

        @Override
        public void changed(NodeView view, List<Allocation> changed) {
            views.put(view.node().id(), view);
            for (Allocation each : changed) {
                if (newest.merge(each.id(), each.modifyIndex(), Math::max) > each.modifyIndex()) {
                    wentBack.set(true);
                }
            }
            var held = views.values().stream()
                    .flatMap(it -> it.allocations().values().stream())
                    .collect(Collectors.toMap(Allocation::id, Allocation::modifyIndex));
            if (held.equals(wanted)) {
                converged.countDown();
            }
        }
    }
}
