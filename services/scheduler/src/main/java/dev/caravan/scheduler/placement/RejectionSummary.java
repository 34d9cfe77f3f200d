package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocMetricsBuilder;
import dev.caravan.model.node.Node;
import dev.caravan.model.text.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** This summary gathers the nodes' rejections into Nomad's counts and into reasons that name nodes. */
final class RejectionSummary {
    private static final int NAMED_NODES = 3;
    private static final int REASONS = 12;
    private static final int LONGEST_TEXT = 300;

    private static final class Group {
        final List<String> nodes = new ArrayList<>();
        Rejection nearest;
        int count;

        Group(Rejection first) {
            nearest = first;
        }
    }

    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final Map<String, Integer> classFiltered = new TreeMap<>();
    private final Map<String, Integer> classExhausted = new TreeMap<>();

    private final String namespace;

    /** @param namespace that of the job which is placed */
    RejectionSummary(String namespace) {
        this.namespace = namespace;
    }

    void add(Node node, Rejection rejection) {
        Group group = groups.computeIfAbsent(RejectionTexts.key(rejection, namespace), _ -> new Group(rejection));
        if (group.count++ < NAMED_NODES) {
            group.nodes.add(node.name());
        }
        if (rejection instanceof Rejection.Shortage shortage
                && group.nearest instanceof Rejection.Shortage nearest
                && shortage.free() > nearest.free()) {
            group.nearest = shortage;
        }
        if (!node.nodeClass().isEmpty() && rejection.kind() != Rejection.Kind.OUT_OF_SCOPE) {
            var byClass = rejection.kind() == Rejection.Kind.FILTERED ? classFiltered : classExhausted;
            byClass.merge(node.nodeClass(), 1, Integer::sum);
        }
    }

    /** The reasons of the nodes that came nearest are first. */
    AllocMetrics metrics(String pool, FeasibleNodes feasible) {
        List<Group> shown = groups.values().stream()
                .sorted(Comparator.comparing((Group each) -> each.nearest.kind())
                        .thenComparingInt(each -> each.count)
                        .reversed())
                .limit(REASONS)
                .toList();
        List<AllocMetrics.Reason> reasons = shown.stream()
                .map(each -> new AllocMetrics.Reason(
                        shortened(RejectionTexts.text(each.nearest, namespace)),
                        each.count,
                        each.nodes,
                        RejectionTexts.remedy(each.nearest)))
                .toList();
        int filtered = total(Rejection.Kind.FILTERED);
        int exhausted = total(Rejection.Kind.EXHAUSTED);
        return base(pool, feasible)
                .nodesEvaluated(filtered + exhausted)
                .nodesFiltered(filtered)
                .nodesExhausted(exhausted)
                .classFiltered(classFiltered)
                .classExhausted(classExhausted)
                .constraintFiltered(counts(shown, Rejection.Kind.FILTERED))
                .dimensionExhausted(counts(shown, Rejection.Kind.EXHAUSTED))
                .reasons(
                        reasons.isEmpty()
                                ? List.of(new AllocMetrics.Reason(
                                        "the cluster has no nodes", 0, List.of(), "start a node-agent"))
                                : reasons)
                .build();
    }

    static AllocMetricsBuilder base(String pool, FeasibleNodes feasible) {
        return AllocMetricsBuilder.builder()
                .nodePool(pool)
                .nodesInPool(feasible.inPool())
                .nodesAvailable(feasible.datacenters())
                .classFiltered(Map.of())
                .constraintFiltered(Map.of())
                .classExhausted(Map.of())
                .dimensionExhausted(Map.of())
                .scoreMetaData(List.of())
                .reasons(List.of());
    }

    private int total(Rejection.Kind kind) {
        return groups.values().stream()
                .filter(each -> each.nearest.kind() == kind)
                .mapToInt(each -> each.count)
                .sum();
    }

    private Map<String, Integer> counts(List<Group> shown, Rejection.Kind kind) {
        var counts = new TreeMap<String, Integer>();
        shown.stream()
                .filter(each -> each.nearest.kind() == kind)
                .forEach(each ->
                        counts.merge(shortened(RejectionTexts.key(each.nearest, namespace)), each.count, Integer::sum));
        return counts;
    }

    private static String shortened(String text) {
        return Texts.shortened(text, LONGEST_TEXT);
    }
}
