package dev.caravan.model.alloc;

import dev.caravan.model.id.NodeId;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;

/**
 * An allocation's metrics say why a placement went as it did: Nomad's counts, which its CLI prints, and reasons that
 * name nodes.
 *
 * @param coalescedFailures how many further allocations of the group failed in the same way
 */
@RecordBuilder
public record AllocMetrics(
        int nodesEvaluated,
        int nodesFiltered,
        int nodesInPool,
        String nodePool,
        Map<String, Integer> nodesAvailable,
        Map<String, Integer> classFiltered,
        Map<String, Integer> constraintFiltered,
        int nodesExhausted,
        Map<String, Integer> classExhausted,
        Map<String, Integer> dimensionExhausted,
        List<NodeScore> scoreMetaData,
        int coalescedFailures,
        List<Reason> reasons) {

    /** The score of the node that was chosen, and nothing else. */
    public AllocMetrics onlyBestScore() {
        List<NodeScore> best = scoreMetaData.stream()
                .limit(1)
                .map(it -> new NodeScore(it.nodeId(), Map.of(), it.normScore()))
                .toList();
        return new AllocMetrics(0, 0, 0, "", Map.of(), Map.of(), Map.of(), 0, Map.of(), Map.of(), best, 0, List.of());
    }

    public record NodeScore(NodeId nodeId, Map<String, Double> scores, double normScore) {}

    /** @param nodes the names of a few of the {@code nodeCount} nodes that this rule refused */
    public record Reason(String text, int nodeCount, List<String> nodes, String remedy) {}
}
