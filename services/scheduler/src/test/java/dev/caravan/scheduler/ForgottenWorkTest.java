package dev.caravan.scheduler;

import static dev.caravan.scheduler.world.Jobs.*;
import static dev.caravan.scheduler.world.Nodes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.internal.ForgottenReport;
import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.alloc.ForgottenAllocationBuilder;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Node;
import dev.caravan.scheduler.world.Story;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ForgottenWorkTest extends Story {
    @Test
    void itsPortIsGivenToNobodyUntilItHasEnded() {
        world.join(node("birch"));
        var port = new AllocatedPort("http", 8080, 0, world.node("birch").address(), "default");
        report(forgotten(1, List.of(port)));

        world.submit(service("shop", group("one", 1).networks(network(port("http", 8080)))));
        assertThat(world.reasons("shop")).singleElement().asString().contains("port 8080", "restored");

        report();
        assertThat(world.live("shop")).hasSize(1);
    }

    @Test
    void itsMemoryCountsForANewSchedulerToo() {
        world.join(node("birch"));
        report(forgotten(world.node("birch").nodeResources().memory().memoryMb(), List.of()));
        world.failOver(false);
        world.pass(5);

        world.submit(service("shop", group("one", 1)));
        assertThat(world.reasons("shop")).singleElement().asString().contains("memory");

        report();
        assertThat(world.live("shop")).hasSize(1);
    }

    private ForgottenAllocation forgotten(long memoryMb, List<AllocatedPort> ports) {
        var task = new AllocatedResources.TaskShare(
                new AllocatedResources.Cpu(1, List.of()), new AllocatedResources.Memory(memoryMb, 0), List.of());
        return ForgottenAllocationBuilder.builder()
                .id(AllocId.random(new Random(1)))
                .nodeId(world.node("birch").id())
                .namespace("gone")
                .jobId("old")
                .jobType(JobType.SERVICE)
                .taskGroup("one")
                .name("old.one[0]")
                .allocatedResources(
                        new AllocatedResources(Map.of("app", task), new AllocatedResources.Shared(0, List.of(), ports)))
                .build();
    }

    private void report(ForgottenAllocation... running) {
        Node birch = world.node("birch");
        world.commit(draft -> ForgottenRules.accept(
                draft, new ForgottenReport(birch.id(), birch.session(), "timeline", List.of(running))));
    }
}
