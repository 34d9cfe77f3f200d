package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Spread;
import dev.caravan.model.job.SpreadTarget;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.constraints.NodeProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The spread scorer rates a segment by how far its values are below their share of the group. With 10 allocations, a
 * target of 70% and 2 placed there, the score is (7 - 2) / 7; past its share it turns negative.
 */
final class SpreadScorer {
    /** The values that have no target of their own share one counter, and what the targets leave. */
    private static final class Share {
        final double wanted;
        int used;

        Share(double wanted) {
            this.wanted = wanted;
        }

        double score() {
            return wanted <= 0 ? -1 - used : (wanted - used) / wanted;
        }
    }

    private record Axis(String attribute, double weight, Map<String, Integer> values, List<Share> shares) {}

    private final List<Axis> axes = new ArrayList<>();

    SpreadScorer(JobOutline job, GroupOutline group, FeasibleNodes feasible) {
        List<Spread> spreads = spreads(job, group);
        double weights = spreads.stream().mapToInt(Spread::weight).sum();
        for (Spread spread : spreads) {
            Map<String, Integer> values = feasible.values(axes.size());
            axes.add(new Axis(
                    spread.attribute(),
                    spread.weight() / Math.max(1, weights),
                    values,
                    shares(spread, values.keySet(), group.count())));
        }
    }

    static List<Spread> spreads(JobOutline job, GroupOutline group) {
        return Stream.concat(job.spreads().stream(), group.spreads().stream()).toList();
    }

    private static List<Share> shares(Spread spread, Set<String> values, int count) {
        if (spread.spreadTarget().isEmpty()) {
            return values.stream()
                    .map(_ -> new Share((double) count / values.size()))
                    .toList();
        }
        var targets = new HashMap<String, Share>();
        spread.spreadTarget()
                .forEach(target -> targets.put(target.value(), new Share(count * target.percent() / 100.0)));
        int left = 100
                - spread.spreadTarget().stream().mapToInt(SpreadTarget::percent).sum();
        Share others = targets.getOrDefault("*", new Share(count * left / 100.0));
        return values.stream().map(value -> targets.getOrDefault(value, others)).toList();
    }

    void count(Node node, int change) {
        for (Axis axis : axes) {
            Integer value = axis.values().get(NodeProperties.resolve(axis.attribute(), node));
            if (value != null) {
                axis.shares().get(value).used += change;
            }
        }
    }

    double score(FeasibleNodes.Traits traits) {
        double score = 0;
        for (int i = 0; i < axes.size(); i++) {
            int value = traits.values().get(i);
            score += axes.get(i).weight()
                    * (value == FeasibleNodes.UNSET
                            ? -1
                            : axes.get(i).shares().get(value).score());
        }
        return score;
    }
}
