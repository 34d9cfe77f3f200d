package dev.caravan.api.features.why;

import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This record tells why a node is not drained yet.
 *
 * @param status that of the latest drain, or null if there never was one
 * @param remaining how many allocations the drain waits for
 * @param jobs the first few that have any
 */
public record DrainWhy(
        NodeId nodeId, String nodeName, LastDrain.@Nullable Status status, int remaining, List<OfJob> jobs) {
    private static final int MAX_JOBS = 50;

    /** @param obstacles what keeps its allocations on the node, and then what keeps their replacements from serving */
    public record OfJob(String namespace, String jobId, List<Obstacle> obstacles) {}

    /** @param visible the namespaces whose jobs may be named */
    public static DrainWhy of(State state, Node node, Predicate<String> visible, Instant now) {
        Drain drain = node.drainStrategy();
        List<Allocation> left = drain == null
                ? List.of()
                : DrainRules.remaining(state, node.id(), drain).toList();
        List<OfJob> jobs = left.stream()
                .filter(it -> visible.test(it.namespace()))
                .collect(Collectors.groupingBy(Allocation::jobKey, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .limit(MAX_JOBS)
                .map(each -> ofJob(state, each.getKey(), each.getValue(), now))
                .toList();
        LastDrain last = node.lastDrain();
        return new DrainWhy(node.id(), node.name(), last == null ? null : last.status(), left.size(), jobs);
    }

    private static OfJob ofJob(State state, JobKey key, List<Allocation> left, Instant now) {
        Stream<Obstacle> own = Obstacle.merged(left.stream().flatMap(it -> DrainObstacles.of(state, it, now)));
        Stream<Obstacle> elsewhere = state.job(key).stream()
                .filter(job -> job.type() == JobType.SERVICE && !job.stop())
                .flatMap(job -> Why.of(state, job, now).obstacles().stream())
                .filter(it -> it.stage() != Obstacle.Stage.DRAIN && it.stage() != Obstacle.Stage.DEPLOYMENT);
        return new OfJob(
                key.namespace(), key.id(), Stream.concat(own, elsewhere).toList());
    }
}
