package dev.caravan.scheduler;

import static dev.caravan.scheduler.world.Jobs.service;
import static dev.caravan.scheduler.world.Jobs.update;
import static dev.caravan.scheduler.world.Jobs.web;
import static dev.caravan.scheduler.world.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Spread;
import dev.caravan.model.job.SpreadTarget;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.world.Story;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpreadUpdateTest extends Story {
    private static final List<Spread> EVEN = List.of(new Spread("${node.datacenter}", 100, List.of()));

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 1", "3, 1", "4, 3", "6, 1", "6, 3"})
    void anUpdateEndsEvenHoweverTheOldVersionLay(int canaries, int nodesInEach) {
        join("east", nodesInEach);
        deploy(version("one", 0, EVEN));
        join("west", nodesInEach);
        join("north", nodesInEach);

        world.submit(version("two", canaries, EVEN));
        world.pass(150);

        assertThat(world.images("web")).containsOnly("two");
        assertThat(byDatacenter()).isEqualTo(Map.of("east", 2L, "west", 2L, "north", 2L));
    }

    @Test
    void canariesMeetTheirTargets() {
        var targets = List.of(new Spread(
                "${node.datacenter}", 100, List.of(new SpreadTarget("east", 84), new SpreadTarget("west", 16))));
        join("east", 6);
        join("west", 6);
        deploy(version("one", 0, targets));

        deploy(version("two", 6, targets));

        assertThat(byDatacenter()).isEqualTo(Map.of("east", 5L, "west", 1L));
    }

    @Test
    void aCanaryStillPrefersANodeWithNoneOfItsGroup() {
        join("east", 7);
        deploy(version("one", 0, List.of()));

        world.submit(version("two", 1, List.of()));

        assertThat(world.live("web"))
                .extracting(Allocation::nodeName)
                .hasSize(7)
                .doesNotHaveDuplicates();
    }

    private void join(String datacenter, int nodes) {
        IntStream.range(0, nodes).forEach(i -> world.join(node(datacenter + i).datacenter(datacenter)));
    }

    private static JobOutline version(String image, int canaries, List<Spread> spreads) {
        return service(
                "web",
                web(image, 6)
                        .spreads(spreads)
                        .update(update().canary(canaries)
                                .autoPromote(canaries > 0)
                                .build()));
    }

    private Map<String, Long> byDatacenter() {
        return world.live("web").stream()
                .collect(Collectors.groupingBy(
                        each -> world.node(each.nodeName()).datacenter(), Collectors.counting()));
    }
}
