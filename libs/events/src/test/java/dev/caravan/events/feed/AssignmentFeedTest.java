package dev.caravan.events.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.assignment.AssignmentsSnapshot;
import dev.caravan.events.assignment.Revisions;
import dev.caravan.events.chain.ChainLink;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AssignmentFeedTest implements AssignmentFeed.Source, AssignmentListener {
    private static final NodeId BIRCH = new NodeId("birch");

    private final AtomicLong committed = new AtomicLong(1);
    private final AtomicLong clock = new AtomicLong();
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final AssignmentFeed feed = new AssignmentFeed(Set.of(BIRCH), this, this, clock::get);

    @AfterEach
    void close() {
        feed.close();
    }

    @Test
    void aLostLastRecordIsRepairedThoughTicksGoOn() throws InterruptedException {
        feed.start();
        assertThat(heard.take()).isEqualTo("snapshot");
        committed.set(3);
        record(2);
        record(3);
        assertThat(List.of(heard.take(), heard.take())).containsOnly("record");

        committed.set(4);
        while (heard.isEmpty()) {
            clock.addAndGet(RevisionCheck.INTERVAL.toNanos());
            tick(4);
            Thread.sleep(10);
        }
        assertThat(heard.take()).isEqualTo("snapshot");
    }

    @Test
    void aReaderThatOnlyTrailsTakesNoSnapshot() throws InterruptedException {
        feed.start();
        assertThat(heard.take()).isEqualTo("snapshot");
        committed.set(10);
        for (long index = 2; index <= 11; index++) {
            tick(index - 1);
            record(index);
            assertThat(heard.take()).isEqualTo("record");
        }
    }

    @Test
    void aBacklogHoldsUpItsSenderAndLosesNothing() throws InterruptedException {
        long last = 1;
        while (feed.room().toCompletableFuture().isDone()) {
            assertThat(last).isLessThanOrEqualTo(AssignmentFeed.BACKLOG);
            record(++last);
        }
        feed.start();
        feed.room().toCompletableFuture().join();

        assertThat(heard.take()).isEqualTo("snapshot");
        for (long index = 2; index <= last; index++) {
            assertThat(heard.take()).isEqualTo("record");
        }
    }

    private void record(long index) {
        var link = new ChainLink("timeline", index - 1, index, 0, 1);
        feed.deliver(BIRCH.value(), Json.bytes(new AssignmentUpdate(link, BIRCH, null, List.of(), "")));
    }

    private void tick(long index) {
        feed.deliver(null, Json.bytes(new EventFrame("timeline", index, index, 0, 1, List.of())));
    }

    @Override
    public AssignmentsSnapshot assignments(Set<NodeId> nodes) {
        Node node = NodeBuilder.builder().id(BIRCH).build();
        return new AssignmentsSnapshot(
                "cluster", "timeline", List.of(new AssignmentsSnapshot.OfNode(node, committed.get(), List.of())));
    }

    @Override
    public Revisions revisions(Set<NodeId> nodes) {
        return new Revisions("timeline", Map.of(BIRCH, committed.get()));
    }

    @Override
    public void replaced(List<NodeView> nodes) {
        heard.add("snapshot");
    }

    @Override
    public void changed(NodeView view, List<Allocation> changed) {
        heard.add("record");
    }
}
