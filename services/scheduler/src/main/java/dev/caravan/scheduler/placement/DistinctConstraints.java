package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Constraint;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.constraints.NodeProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This class applies {@code distinct_hosts} and {@code distinct_property} to the job's other allocations. */
final class DistinctConstraints {
    private static final String HOSTS = "distinct_hosts";
    private static final String PROPERTY = "distinct_property";

    /** @param wholeJob whether the other groups' allocations count too */
    private record Rule(boolean hosts, String property, int limit, boolean wholeJob, Map<String, Integer> used) {}

    private final String group;
    private final List<Rule> rules = new ArrayList<>();

    DistinctConstraints(JobOutline job, GroupOutline group) {
        this.group = group.name();
        add(job.constraints(), true);
        add(group.constraints(), false);
        group.tasks().forEach(task -> add(task.constraints(), false));
    }

    static boolean concerns(Constraint constraint) {
        return constraint.operand().equals(HOSTS) || constraint.operand().equals(PROPERTY);
    }

    private void add(List<Constraint> constraints, boolean wholeJob) {
        for (Constraint each : constraints) {
            if (each.operand().equals(HOSTS) && !each.rTarget().equalsIgnoreCase("false")) {
                rules.add(new Rule(true, "${node.unique.id}", 1, wholeJob, new HashMap<>()));
            } else if (each.operand().equals(PROPERTY)) {
                int limit = each.rTarget().matches("\\d{1,9}") ? Integer.parseInt(each.rTarget()) : 1;
                rules.add(new Rule(false, each.lTarget(), limit, wholeJob, new HashMap<>()));
            }
        }
    }

    void count(String ofGroup, Node node, int change) {
        for (Rule rule : rules) {
            String value = NodeProperties.resolve(rule.property(), node);
            if (value != null && (rule.wholeJob() || ofGroup.equals(group))) {
                rule.used().merge(value, change, Integer::sum);
            }
        }
    }

    @Nullable
    Rejection rejection(Node node) {
        for (Rule rule : rules) {
            String value = NodeProperties.resolve(rule.property(), node);
            if (value == null) {
                return new Rejection.PropertyMissing(rule.property());
            }
            if (rule.used().getOrDefault(value, 0) >= rule.limit()) {
                return rule.hosts()
                        ? new Rejection.SharesHost()
                        : new Rejection.SharesProperty(rule.property(), value, rule.limit());
            }
        }
        return null;
    }
}
