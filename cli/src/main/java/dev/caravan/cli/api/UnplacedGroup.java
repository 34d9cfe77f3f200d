package dev.caravan.cli.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** This record says why a group could not be placed whole: by reasons that name nodes, or else by counts. */
public record UnplacedGroup(
        int nodesEvaluated,
        int coalescedFailures,
        SortedMap<String, Integer> constraintFiltered,
        SortedMap<String, Integer> dimensionExhausted,
        List<Reason> reasons) {

    public record Reason(String text, int nodeCount, List<String> nodes) {}

    /** Returns a line for each group, with an indented one for each of its reasons. */
    public static List<String> explain(Map<String, UnplacedGroup> groups) {
        var lines = new ArrayList<String>();
        groups.forEach((group, why) -> {
            lines.add("Group \"%s\": %s cannot be placed"
                    .formatted(group, count(why.coalescedFailures + 1, "allocation")));
            why.causes().forEach(cause -> lines.add("  " + cause));
        });
        return lines;
    }

    private List<String> causes() {
        if (!reasons.isEmpty()) {
            return reasons.stream().map(reason -> reason.text() + where(reason)).toList();
        }
        var causes = new ArrayList<String>();
        if (nodesEvaluated == 0) {
            causes.add("no node is ready in the job's datacenters and node pool");
        }
        constraintFiltered.forEach(
                (rule, nodes) -> causes.add("the constraint " + rule + " excludes " + count(nodes, "node")));
        dimensionExhausted.forEach((what, nodes) -> causes.add(what + " is exhausted on " + count(nodes, "node")));
        return causes;
    }

    private static String where(Reason reason) {
        int more = reason.nodeCount() - reason.nodes().size();
        return reason.nodes().isEmpty()
                ? ""
                : " (" + String.join(", ", reason.nodes()) + (more > 0 ? " and " + more + " more" : "") + ")";
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
