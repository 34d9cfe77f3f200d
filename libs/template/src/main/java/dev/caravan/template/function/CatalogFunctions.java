package dev.caravan.template.function;

import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** These functions read Consul's services, nodes and mesh certificates. */
final class CatalogFunctions {
    private static final List<String> FILTERS = List.of("any", "passing", "warning", "critical", "maintenance");
    private static final String INSTANCES = "[]*dependency.HealthService";

    private CatalogFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("service", 0, 2, call -> instances(call, false));
        table.add("connect", 0, 2, call -> instances(call, true));
        table.add("services", 0, 1, CatalogFunctions::services);
        table.add("nodes", 0, 1, CatalogFunctions::nodes);
        table.add("node", 0, 1, CatalogFunctions::node);
        table.add("datacenters", 0, 1, CatalogFunctions::datacenters);
        table.add(
                "caLeaf",
                1,
                call -> CatalogStructs.leaf(
                        call.context().required(new TemplateQuery.Leaf(ConsulSelector.path(call.string(0))))));
        table.add("caRoots", 0, call -> {
            JsonView roots = call.context().required(new TemplateQuery.Roots()).get("Roots");
            return new GoValue.Seq(
                    "[]*api.CARoot", roots.items().map(CatalogStructs::root).toList());
        });
        table.add("byTag", 1, CatalogFunctions::byTag);
        table.add("byMeta", 2, CatalogFunctions::byMeta);
    }

    private static GoValue instances(FunctionCall call, boolean connect) {
        ConsulSelector selector =
                ConsulSelector.ofCatalog(call.string(0, "") + (call.count() > 1 ? "|" + call.string(1) : ""));
        if (selector.service().isEmpty()) {
            return new GoValue.Seq(INSTANCES, List.of());
        }
        List<String> filters = Stream.of(selector.filter().split(",", -1))
                .map(filter -> filter.isBlank() ? "passing" : filter.strip())
                .toList();
        if (!FILTERS.containsAll(filters)) {
            throw new GoValueException("the filters after \"|\" may be " + String.join(", ", FILTERS));
        }
        Stream<JsonView> entries = call.context()
                .json(new TemplateQuery.Instances(selector.service(), connect, selector.scope()))
                .items()
                .filter(entry -> hasTag(entry.get("Service"), selector.tag()))
                .filter(entry -> filters.contains("any") || filters.contains(CatalogStructs.status(entry)));
        Comparator<JsonView> order = Comparator.<JsonView, String>comparing(
                        entry -> entry.get("Node").get("Node").text())
                .thenComparing(entry -> entry.get("Service").get("ID").text());
        return new GoValue.Seq(
                INSTANCES,
                sorted(entries, order, selector).map(CatalogStructs::instance).toList());
    }

    static boolean hasTag(JsonView service, String tag) {
        return tag.isEmpty()
                || service.get("Tags").items().anyMatch(it -> it.text().equalsIgnoreCase(tag));
    }

    /** With {@code near}, Consul has put them in order. */
    private static Stream<JsonView> sorted(
            Stream<JsonView> replies, Comparator<JsonView> order, ConsulSelector selector) {
        return selector.scope().parameters().containsKey("near") ? replies : replies.sorted(order);
    }

    private static GoValue services(FunctionCall call) {
        var services = new ArrayList<GoValue>();
        call.context()
                .json(new TemplateQuery.Services(scopeOnly(call).scope()))
                .entries()
                .forEach((name, tags) -> services.add(tags.as("*dependency.CatalogSnippet")
                        .with("Name", name)
                        .with("Tags", tags.sortedStrings())
                        .build()));
        return new GoValue.Seq("[]*dependency.CatalogSnippet", services);
    }

    private static GoValue nodes(FunctionCall call) {
        ConsulSelector selector = scopeOnly(call);
        Stream<JsonView> nodes =
                call.context().json(new TemplateQuery.Nodes(selector.scope())).items();
        Comparator<JsonView> order =
                Comparator.comparing(node -> node.get("Node").text());
        return new GoValue.Seq(
                "[]*dependency.Node",
                sorted(nodes, order, selector).map(CatalogStructs::node).toList());
    }

    private static ConsulSelector scopeOnly(FunctionCall call) {
        ConsulSelector selector = ConsulSelector.ofCatalog(call.string(0, ""));
        if (!selector.name().isEmpty() || !selector.filter().isEmpty()) {
            throw new GoValueException("the argument must have the form \"@DATACENTER\"");
        }
        return selector;
    }

    private static GoValue node(FunctionCall call) {
        ConsulSelector selector = ConsulSelector.ofCatalog(call.string(0, ""));
        String name = selector.name();
        if (name.isEmpty()) {
            JsonView agent = call.context().required(new TemplateQuery.LocalAgent());
            name = ByteStrings.decode(agent.get("Config").get("NodeName").text());
        }
        return CatalogStructs.nodeWithServices(call.context().json(new TemplateQuery.Node(name, selector.scope())));
    }

    private static GoValue datacenters(FunctionCall call) {
        if (call.count() > 0 && call.bool(0)) {
            throw new GoValueException("leaving out unreachable datacenters is not supported");
        }
        return call.context().json(new TemplateQuery.Datacenters()).sortedStrings();
    }

    private static GoValue byTag(FunctionCall call) {
        var groups = new TreeMap<String, List<GoValue>>();
        for (GoValue.Struct service : call.structs(0, "a list of services", "Tags")) {
            new JsonView(service.field("Tags"), call.budget()).items().forEach(tag -> {
                call.budget().elements(2);
                groups.computeIfAbsent(tag.text(), _ -> new ArrayList<>()).add(service);
            });
        }
        return grouped(groups);
    }

    private static GoValue byMeta(FunctionCall call) {
        List<String> keys = TemplateStringFunctions.split(call, call.string(0), ",", -1);
        var groups = new TreeMap<String, List<GoValue>>();
        for (GoValue.Struct service : call.structs(1, "a list of services", "ServiceMeta")) {
            call.budget().elements(keys.size());
            var meta = new JsonView(service.field("ServiceMeta"), call.budget());
            var name = call.out();
            keys.forEach(key -> name.add(name.isEmpty() ? "" : "_").add(metaPart(meta, key)));
            groups.computeIfAbsent(name.toString(), _ -> new ArrayList<>()).add(service);
        }
        return grouped(groups);
    }

    /** {@code KEY|int} pads a number, so that the groups sort by it. */
    private static String metaPart(JsonView meta, String key) {
        boolean numeric = key.endsWith("|int");
        String name = numeric ? key.substring(0, key.length() - 4) : key;
        String value = meta.get(name).text();
        if (numeric) {
            return "%05d".formatted(TemplateNumberFunctions.parseInteger(value));
        }
        return value.isEmpty() ? "_no_" + name + "_" : value;
    }

    private static GoValue grouped(Map<String, List<GoValue>> groups) {
        var map = new GoMap("map[string][]interface {}", GoValue.list(List.of()));
        groups.forEach((name, members) -> map.put(name, GoValue.list(members)));
        return map;
    }
}
