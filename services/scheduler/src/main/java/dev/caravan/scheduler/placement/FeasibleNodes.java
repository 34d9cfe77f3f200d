package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Affinity;
import dev.caravan.model.node.Node;
import dev.caravan.scheduler.constraints.NodeCondition;
import dev.caravan.scheduler.constraints.NodeProperties;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.fleet.FleetHost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The feasible nodes are those that pass a group's filter, sorted into segments that its affinities and spreads cannot
 * tell apart. A placement then compares segments, of which there are few, and not nodes.
 */
final class FeasibleNodes {
    /** This stands for the value of a spread attribute that a node lacks. */
    static final int UNSET = -1;

    /**
     * @param affinity from -1 to 1
     * @param values for each spread, the index of these nodes' value in {@link #values}
     */
    record Traits(double affinity, List<Integer> values) {}

    /** @param hosts in order of position */
    record Segment(Traits traits, List<FleetHost> hosts) {}

    private final NodeFilter filter;
    private final List<Segment> segments = new ArrayList<>();
    private final List<Map<String, Integer>> values = new ArrayList<>();
    private final Map<String, Integer> datacenters = new TreeMap<>();
    private final int[] segmentByPosition;
    private int inPool;

    FeasibleNodes(NodeRequirements wanted, Fleet fleet) {
        filter = new NodeFilter(wanted);
        wanted.spreadAttributes().forEach(_ -> values.add(new LinkedHashMap<>()));
        List<NodeCondition> preferences = wanted.affinities().stream()
                .map(each -> new NodeCondition(each.lTarget(), each.operand(), each.rTarget()))
                .toList();
        segmentByPosition = new int
                [fleet.hosts().stream().mapToInt(FleetHost::position).max().orElse(-1) + 1];
        Arrays.fill(segmentByPosition, -1);
        var known = new HashMap<Traits, Integer>();
        for (FleetHost host : fleet.hosts()) {
            Node node = host.node();
            Rejection rejection = filter.rejection(node);
            inPool += filter.isInPool(node) ? 1 : 0;
            if (!(rejection instanceof Rejection.OutOfScope)) {
                datacenters.merge(node.datacenter(), 1, Integer::sum);
            }
            if (rejection == null) {
                var traits = new Traits(affinity(wanted.affinities(), preferences, node), values(wanted, node));
                int segment = known.computeIfAbsent(traits, _ -> segments.size());
                if (segment == segments.size()) {
                    segments.add(new Segment(traits, new ArrayList<>()));
                }
                segments.get(segment).hosts().add(host);
                segmentByPosition[host.position()] = segment;
            }
        }
    }

    private static double affinity(List<Affinity> affinities, List<NodeCondition> conditions, Node node) {
        double met = 0;
        double all = 0;
        for (int i = 0; i < affinities.size(); i++) {
            all += Math.abs(affinities.get(i).weight());
            met += conditions.get(i).holds(node) ? affinities.get(i).weight() : 0;
        }
        return all == 0 ? 0 : met / all;
    }

    private List<Integer> values(NodeRequirements wanted, Node node) {
        var indexes = new ArrayList<Integer>(values.size());
        for (int spread = 0; spread < values.size(); spread++) {
            String value = NodeProperties.resolve(wanted.spreadAttributes().get(spread), node);
            Map<String, Integer> seen = values.get(spread);
            indexes.add(value == null ? UNSET : seen.computeIfAbsent(value, _ -> seen.size()));
        }
        return indexes;
    }

    NodeFilter filter() {
        return filter;
    }

    List<Segment> segments() {
        return segments;
    }

    /** Returns the index of a node's segment, or -1 if the filter rejects the node. */
    int segmentOf(FleetHost host) {
        return segmentByPosition[host.position()];
    }

    /** Returns the values that one spread's attribute takes on the listed nodes, each with its index. */
    Map<String, Integer> values(int spread) {
        return values.get(spread);
    }

    /** Returns how many ready and eligible nodes each of the job's datacenters has. */
    Map<String, Integer> datacenters() {
        return Collections.unmodifiableMap(datacenters);
    }

    int inPool() {
        return inPool;
    }
}
