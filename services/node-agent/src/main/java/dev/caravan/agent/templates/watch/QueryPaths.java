package dev.caravan.agent.templates.watch;

import dev.caravan.template.query.TemplateQuery;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * This class gives the path and parameters at which an API answers a query. Each ends so that more parameters can
 * follow.
 */
final class QueryPaths {
    private QueryPaths() {}

    static String of(TemplateQuery.Consul query) {
        return switch (query) {
            case TemplateQuery.Key key -> target("kv/", key.path(), key.scope().parameters());
            case TemplateQuery.Keys keys ->
                target("kv/", keys.prefix(), keys.scope().parameters()) + "recurse=true&";
            case TemplateQuery.Instances instances ->
                target(
                        instances.connect() ? "health/connect/" : "health/service/",
                        instances.service(),
                        instances.scope().parameters());
            case TemplateQuery.Services services ->
                target("catalog/services", "", services.scope().parameters());
            case TemplateQuery.Node node ->
                target("catalog/node/", node.name(), node.scope().parameters());
            case TemplateQuery.Nodes nodes ->
                target("catalog/nodes", "", nodes.scope().parameters());
            case TemplateQuery.LocalAgent _ -> target("agent/self", "", Map.of());
            case TemplateQuery.Datacenters _ -> target("catalog/datacenters", "", Map.of());
            case TemplateQuery.Leaf leaf -> target("agent/connect/ca/leaf/", leaf.service(), Map.of());
            case TemplateQuery.Roots _ -> target("agent/connect/ca/roots", "", Map.of());
        };
    }

    /** Any of Consul's servers may answer this, with or without a leader. */
    static String fromAnyServer(TemplateQuery.Consul query) {
        return of(query) + (scope(query).isPresent() ? "stale=true&" : "");
    }

    static String fromTheLeader(TemplateQuery.Consul query) {
        return of(query) + (scope(query).isPresent() ? "consistent=true&" : "");
    }

    /** Returns empty for what the Consul agent answers by itself, or from its own cache. */
    static Optional<TemplateQuery.Scope> scope(TemplateQuery.Consul query) {
        return switch (query) {
            case TemplateQuery.Key key -> Optional.of(key.scope());
            case TemplateQuery.Keys keys -> Optional.of(keys.scope());
            case TemplateQuery.Instances instances -> Optional.of(instances.scope());
            case TemplateQuery.Services services -> Optional.of(services.scope());
            case TemplateQuery.Node node -> Optional.of(node.scope());
            case TemplateQuery.Nodes nodes -> Optional.of(nodes.scope());
            case TemplateQuery.LocalAgent _, TemplateQuery.Datacenters _, TemplateQuery.Leaf _, TemplateQuery.Roots _ ->
                Optional.empty();
        };
    }

    /** @param own the job's namespace */
    static String of(TemplateQuery.Cluster query, String own) {
        return switch (query) {
            case TemplateQuery.BuiltInInstances instances ->
                target("service/", instances.service(), Map.of("namespace", own, "choose", instances.choose()));
            case TemplateQuery.BuiltInServices _ -> target("services", "", Map.of("namespace", own));
            case TemplateQuery.Variable variable ->
                target("var/", variable.path(), Map.of("namespace", either(variable.namespace(), own)));
            case TemplateQuery.Variables list ->
                target("vars", "", Map.of("namespace", either(list.namespace(), own), "prefix", list.prefix()));
        };
    }

    private static String either(String given, String otherwise) {
        return given.isEmpty() ? otherwise : given;
    }

    static String target(String endpoint, String name, Map<String, String> parameters) {
        return "/v1/" + endpoint + escape(name).replace("%2F", "/") + "?"
                + new TreeMap<>(parameters)
                        .entrySet().stream()
                                .filter(it -> !it.getValue().isEmpty())
                                .map(it -> it.getKey() + "=" + escape(it.getValue()) + "&")
                                .collect(Collectors.joining());
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
