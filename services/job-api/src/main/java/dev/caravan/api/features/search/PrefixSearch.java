package dev.caravan.api.features.search;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.Policy;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.variable.Variable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A prefix search holds, for each context, the ids that start with a prefix and that the caller may see. */
public record PrefixSearch(Map<String, List<String>> matches, Map<String, Boolean> truncations, long index) {
    private static final int LIMIT = 20;
    private static final List<String> CONTEXTS =
            List.of("jobs", "evals", "allocs", "deployment", "nodes", "node_pools", "vars", "namespaces");

    public static PrefixSearch of(
            State state, String context, String prefix, Predicate<String> namespaces, Access access) {
        if (!context.equals("all") && !CONTEXTS.contains(context)) {
            throw Refusal.invalid("Context: must be all or one of " + String.join(", ", CONTEXTS));
        }
        var matches = new TreeMap<String, List<String>>();
        var truncations = new TreeMap<String, Boolean>();
        for (String each : context.equals("all") ? CONTEXTS : List.of(context)) {
            List<String> found = ids(state, each, prefix, namespaces, access)
                    .limit(LIMIT + 1)
                    .toList();
            matches.put(each, found.subList(0, Math.min(LIMIT, found.size())));
            truncations.put(each, found.size() > LIMIT);
        }
        return new PrefixSearch(matches, truncations, state.index());
    }

    private static Stream<String> ids(
            State state, String context, String prefix, Predicate<String> namespaces, Access access) {
        Predicate<String> listable = namespaces.and(it -> access.may(it, Capability.LIST_JOBS));
        Predicate<String> readable = namespaces.and(it -> access.may(it, Capability.READ_JOB));
        return switch (context) {
            case "jobs" ->
                state.table(Kind.JOB)
                        .all()
                        .filter(job -> job.id().startsWith(prefix) && listable.test(job.namespace()))
                        .map(JobOutline::id);
            case "evals" -> keys(state, Kind.EVALUATION, prefix, it -> readable.test(it.namespace()));
            case "allocs" -> keys(state, Kind.ALLOCATION, prefix, it -> readable.test(it.namespace()));
            case "deployment" -> keys(state, Kind.DEPLOYMENT, prefix, it -> readable.test(it.namespace()));
            case "nodes" ->
                access.has(Policy.Area.NODE, Policy.Level.READ)
                        ? keys(state, Kind.NODE, prefix, _ -> true)
                        : Stream.empty();
            case "node_pools" ->
                keys(state, Kind.NODE_POOL, prefix, it -> access.mayPool(it.name(), Policy.PoolCapability.READ));
            case "vars" ->
                state.table(Kind.VARIABLE)
                        .all()
                        .filter(it -> it.path().startsWith(prefix) && namespaces.test(it.namespace()))
                        .filter(it -> access.mayVariable(it.namespace(), it.path(), VariableCapability.LIST))
                        .map(Variable::path);
            default -> keys(state, Kind.NAMESPACE, prefix, it -> access.knowsOf(it.name()));
        };
    }

    private static <V> Stream<String> keys(State state, Kind<V> kind, String prefix, Predicate<V> wanted) {
        return state.table(kind).startingWith(prefix).filter(wanted).map(kind::keyOf);
    }
}
