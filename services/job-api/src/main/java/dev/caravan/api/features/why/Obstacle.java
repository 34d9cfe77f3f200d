package dev.caravan.api.features.why;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.declare.Spelled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An obstacle is one reason that a job is not running, or not healthy.
 *
 * @param group empty if it concerns the whole job
 * @param nodes the names of a few of the {@code nodeCount} nodes concerned
 * @param remedy what would fix it; empty if only waiting will
 */
public record Obstacle(Stage stage, String group, String text, int nodeCount, List<String> nodes, String remedy) {
    private static final int NAMED_NODES = 3;

    /** In the order that an allocation passes through them. */
    public enum Stage implements Spelled {
        EVALUATION,
        PLACEMENT,
        START,
        REGISTRATION,
        HEALTH,
        DEPLOYMENT,
        DRAIN,
        RESTORE
    }

    static Obstacle of(Stage stage, String group, String text, String remedy) {
        return new Obstacle(stage, group, text, 0, List.of(), remedy);
    }

    static Obstacle on(Allocation allocation, Stage stage, String text, String remedy) {
        return new Obstacle(stage, allocation.taskGroup(), text, 1, List.of(allocation.nodeName()), remedy);
    }

    /** Tells the same trouble of several allocations once, with all their nodes. */
    static Stream<Obstacle> merged(Stream<Obstacle> each) {
        record Same(Stage stage, String group, String text) {}
        return each
                .collect(Collectors.groupingBy(
                        it -> new Same(it.stage, it.group, it.text), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> {
                    List<String> nodes = same.stream()
                            .flatMap(it -> it.nodes.stream())
                            .distinct()
                            .sorted()
                            .toList();
                    Obstacle first = same.getFirst();
                    return new Obstacle(
                            first.stage,
                            first.group,
                            first.text,
                            nodes.size(),
                            nodes.stream().limit(NAMED_NODES).toList(),
                            first.remedy);
                });
    }
}
