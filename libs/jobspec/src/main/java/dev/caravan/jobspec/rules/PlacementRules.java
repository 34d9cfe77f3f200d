package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Device;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Spread;
import dev.caravan.model.job.SpreadTarget;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** These rules validate constraints, affinities and spreads, at any level. */
final class PlacementRules extends BlockRules {
    private static final List<String> COMPARISONS = List.of(
            "=",
            "==",
            "is",
            "!=",
            "not",
            "<",
            "<=",
            ">",
            ">=",
            "regexp",
            "version",
            "semver",
            "set_contains",
            "set_contains_all",
            "set_contains_any");
    private static final List<String> OF_CONSTRAINTS = Stream.concat(
                    COMPARISONS.stream(), Stream.of("is_set", "is_not_set", "distinct_hosts", "distinct_property"))
            .toList();
    private static final Pattern VERSION =
            Pattern.compile("\\s*+(?:[<>!]?=|[<>]|~>)?\\s*+v?\\d[\\d.]*+[\\w.~+-]*+\\s*+");
    private static final Pattern POSITIVE = Pattern.compile("0*[1-9]\\d{0,8}");

    private final Job job;
    private final RegexpChecker regexps = new RegexpChecker();

    PlacementRules(Job job, JobFindings findings) {
        super(findings);
        this.job = job;
    }

    void check() {
        check(job, job.constraints(), job.affinities(), job.spreads());
        for (TaskGroup group : job.taskGroups()) {
            check(group, group.constraints(), group.affinities(), group.spreads());
            for (Task task : group.tasks()) {
                check(task, task.constraints(), task.affinities(), List.of());
                for (Device device : task.resources().devices()) {
                    check(device, device.constraints(), device.affinities(), List.of());
                }
            }
        }
    }

    private void check(Object owner, List<Constraint> constraints, List<Affinity> affinities, List<Spread> spreads) {
        for (Constraint constraint : constraints) {
            constraint(constraint, owner instanceof Task);
        }
        for (Affinity affinity : affinities) {
            comparison(affinity, affinity.lTarget(), affinity.operand(), affinity.rTarget(), COMPARISONS);
            require(affinity.weight() != 0, affinity, "Weight", "cannot be 0");
        }
        spreads.forEach(this::spread);
        if (job.type() == JobType.SYSTEM && !(owner instanceof Device)) {
            String reason = "is not for a system job, which runs on every node that fits";
            require(affinities.isEmpty(), owner, "Affinities", reason);
            require(spreads.isEmpty(), owner, "Spreads", reason);
        }
    }

    private void constraint(Constraint constraint, boolean ofTask) {
        String operand = constraint.operand();
        String value = constraint.rTarget();
        require(
                !ofTask || !operand.startsWith("distinct_"),
                constraint,
                "Operand",
                "distinct_hosts and distinct_property belong to a job or a group, not a task");
        switch (operand) {
            case "distinct_hosts" -> {}
            case "distinct_property" -> {
                required(constraint.lTarget(), constraint, "LTarget");
                require(
                        value.isEmpty() || POSITIVE.matcher(value).matches(),
                        constraint,
                        "RTarget",
                        "must be a count of at least 1 for distinct_property");
            }
            case "is_set", "is_not_set" -> {
                required(constraint.lTarget(), constraint, "LTarget");
                require(value.isEmpty(), constraint, "RTarget", "is_set and is_not_set take no value");
            }
            default -> comparison(constraint, constraint.lTarget(), operand, value, OF_CONSTRAINTS);
        }
    }

    private void comparison(Object block, String attribute, String operand, String value, List<String> operands) {
        if (!operands.contains(operand)) {
            findings.problem(
                    block,
                    "Operand",
                    "unknown operator " + Phrases.quote(operand) + "; use " + Phrases.either(operands));
            return;
        }
        required(attribute, block, "LTarget");
        required(value, block, "RTarget");
        if (value.startsWith("${")) {
            return;
        }
        if (operand.equals("regexp")) {
            regexps.mistake(value).ifPresent(mistake -> findings.problem(block, "RTarget", mistake));
        } else if ((operand.equals("version") || operand.equals("semver"))
                && !Stream.of(value.split(",", -1)).allMatch(VERSION.asMatchPredicate())) {
            findings.problem(
                    block, "RTarget", Phrases.quote(value) + " is not a version constraint such as \">= 1.2, < 2\"");
        }
    }

    private void spread(Spread spread) {
        required(spread.attribute(), spread, "Attribute");
        distinct(spread.spreadTarget(), SpreadTarget::value, "Value", "target");
        int total =
                spread.spreadTarget().stream().mapToInt(SpreadTarget::percent).sum();
        require(total <= 100, spread, "SpreadTarget", "the percentages add up to more than 100");
    }
}
