package dev.caravan.agent.templates.watch;

import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.template.query.TemplateQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Change probes are cheap reads whose indexes show whether a Consul query's answer may have changed. Consul gives
 * these indexes whatever the token may see, so one read serves the watches of every token.
 *
 * @param datacenter empty for the local one
 * @param gates the widest first. While no index of a gate moves, nothing behind it has changed.
 * @param own has the query's own index
 */
record ChangeProbes(TemplateQuery.Consul query, String datacenter, List<List<String>> gates, String own) {
    /** Asked for a name that does not exist, Consul gives the index of the whole table, and scans nothing. */
    private static final String NOTHING = "caravan-" + UUID.randomUUID();

    private static final Set<String> PLACES = Set.of("dc", "ns", "partition");

    static ChangeProbes of(TemplateQuery.Consul query) {
        Map<String, String> scope =
                QueryPaths.scope(query).orElse(TemplateQuery.Scope.LOCAL).parameters();
        var place = new HashMap<>(scope);
        place.keySet().retainAll(PLACES);
        boolean imported = scope.containsKey("peer") || scope.containsKey("sameness-group");
        // The filter leaves the index as it is, and the answer empty.
        String filter = query instanceof TemplateQuery.Instances ? "filter=Node.Node%3D%3D%22-%22" : "";
        return new ChangeProbes(
                query,
                scope.getOrDefault("dc", ""),
                imported ? List.of() : gates(query, place),
                QueryPaths.fromAnyServer(query) + filter);
    }

    /** Each token gets a certificate of its own, with an index of its own. */
    boolean dependsOnToken() {
        return query instanceof TemplateQuery.Leaf;
    }

    /** A key that does not exist has the index of all keys, which says nothing of it. */
    boolean isUnchanged(Position before, Position now) {
        return before.equals(now) || (query instanceof TemplateQuery.Key && before.absent() && now.absent());
    }

    private static List<List<String>> gates(TemplateQuery.Consul query, Map<String, String> place) {
        String catalog = QueryPaths.target("catalog/services", "", place) + "stale=true&node-meta=" + NOTHING + ":1";
        String checks = QueryPaths.target("health/checks/", NOTHING, place) + "stale=true";
        return switch (query) {
            case TemplateQuery.Key key -> keyGates(key.path(), place);
            case TemplateQuery.Keys keys -> keyGates(keys.prefix(), place);
            case TemplateQuery.Instances _ -> List.of(List.of(catalog, checks));
            case TemplateQuery.Services _, TemplateQuery.Node _, TemplateQuery.Nodes _ -> List.of(List.of(catalog));
            case TemplateQuery.LocalAgent _, TemplateQuery.Datacenters _, TemplateQuery.Leaf _, TemplateQuery.Roots _ ->
                List.of();
        };
    }

    /** With its folder as a gate, a change elsewhere costs one read for all the keys in that folder. */
    private static List<List<String>> keyGates(String path, Map<String, String> place) {
        String folder = path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
        return Stream.of(NOTHING, folder)
                .filter(prefix -> !prefix.isEmpty())
                .map(prefix -> List.of(QueryPaths.target("kv/", prefix, place) + "stale=true&keys=true&separator=%2F"))
                .toList();
    }
}
