package dev.caravan.template.function;

import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** These functions read the cluster's own services and variables. */
final class ClusterFunctions {
    private static final String ITEMS = "dependency.NomadVarItems";

    private ClusterFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("nomadService", 1, 3, ClusterFunctions::instances);
        table.add("nomadServices", 0, 1, ClusterFunctions::services);
        table.add("nomadVar", 1, ClusterFunctions::variable);
        table.addPredicate(
                "nomadVarExists",
                1,
                call -> !call.string(0).isEmpty()
                        && call.context().bytes(variableQuery(call)).isPresent());
        table.add("nomadVarList", 0, 1, call -> variables(call, false));
        table.add("nomadVarListSafe", 0, 1, call -> variables(call, true));

        table.method(
                ITEMS, "Keys", 0, call -> GoValue.strings(items(call).entries().keySet()));
        table.method(ITEMS, "Values", 0, ClusterFunctions::values);
        table.method(ITEMS, "Tuples", 0, ClusterFunctions::tuples);
        table.method(ITEMS, "ItemsMap", 0, call -> {
            var plain = new GoMap();
            items(call).entries().forEach((key, item) -> plain.put(key, valueOf(item)));
            return plain;
        });
        table.method(ITEMS, "Parent", 0, ClusterFunctions::parent);
        table.method(ITEMS, "Metadata", 0, call -> {
            var parent = (GoValue.Struct) parent(call);
            var fields = new LinkedHashMap<>(parent.fields());
            fields.remove("Items");
            return new GoValue.Struct("*dependency.NomadVarMeta", fields, parent.text());
        });
    }

    private static GoValue instances(FunctionCall call) {
        if (call.count() == 2) {
            throw new GoValueException("give a name; or a count, a key to choose by and a name");
        }
        ConsulSelector selector = ConsulSelector.ofCatalog(call.string(call.count() - 1));
        String choose = call.count() == 3 ? call.integer(0) + "|" + ConsulSelector.path(call.string(1)) : "";
        List<GoValue> instances = selector.service().isEmpty()
                ? List.of()
                : call.context()
                        .json(new TemplateQuery.BuiltInInstances(selector.service(), choose))
                        .items()
                        .filter(instance -> CatalogFunctions.hasTag(instance, selector.tag()))
                        .sorted(Comparator.comparing(
                                instance -> instance.get("ID").text()))
                        .map(ClusterFunctions::instance)
                        .toList();
        return new GoValue.Seq("[]*dependency.NomadService", instances);
    }

    private static GoValue instance(JsonView instance) {
        return instance.as("*dependency.NomadService")
                .texts("ID")
                .with("Name", instance.get("ServiceName").text())
                .with("Node", instance.get("NodeID").text())
                .texts("Address")
                .numbers("Port")
                .texts("Datacenter")
                .with("Tags", instance.get("Tags").sortedStrings())
                .texts("JobID", "AllocID")
                .build();
    }

    private static GoValue services(FunctionCall call) {
        List<GoValue> services = call.context()
                .json(new TemplateQuery.BuiltInServices())
                .items()
                .flatMap(namespace -> namespace.get("Services").items())
                .sorted(Comparator.comparing(
                        service -> service.get("ServiceName").text()))
                .<GoValue>map(service -> service.as("*dependency.NomadServicesSnippet")
                        .with("Name", service.get("ServiceName").text())
                        .with("Tags", service.get("Tags").sortedStrings())
                        .build())
                .toList();
        return new GoValue.Seq("[]*dependency.NomadServicesSnippet", services);
    }

    /** Reads {@code PATH@NAMESPACE.REGION}. The region is ignored, since a cluster is one region. */
    private static TemplateQuery.Variable variableQuery(FunctionCall call) {
        String[] parts = call.string(0, "").split("@", 2);
        String namespace = parts.length < 2 ? "" : parts[1].split("\\.", 2)[0];
        return new TemplateQuery.Variable(
                ConsulSelector.path(parts[0].replaceFirst("^/", "")), ConsulSelector.path(namespace));
    }

    private static GoValue variable(FunctionCall call) {
        if (call.string(0).isEmpty()) {
            return GoValue.Nothing.MISSING;
        }
        JsonView variable = call.context().required(variableQuery(call));
        var items = new GoMap(ITEMS, item("", variable.get("")));
        variable.get("Items").entries().forEach((key, value) -> items.put(key, item(key, value)));
        GoValue parent = metadata(variable, "*dependency.NomadVariable")
                .with("Items", items)
                .printedAs(variable.get("Path").text());
        call.context().parents().put(items, parent);
        return items;
    }

    private static GoValue item(String key, JsonView value) {
        return value.as("dependency.NomadVarItem")
                .with("Key", key)
                .with("Value", value.text())
                .printedAs(value.text());
    }

    private static GoValue variables(FunctionCall call, boolean required) {
        TemplateQuery.Variable place = variableQuery(call);
        var query = new TemplateQuery.Variables(place.path(), place.namespace());
        List<GoValue> found = call.context()
                .json(query)
                .items()
                .<GoValue>map(variable -> metadata(variable, "*dependency.NomadVarMeta")
                        .printedAs(variable.get("Path").text()))
                .toList();
        if (required && found.isEmpty()) {
            throw call.context().waitFor(query);
        }
        return new GoValue.Seq("[]*dependency.NomadVarMeta", found);
    }

    private static JsonView.StructBuilder metadata(JsonView variable, String type) {
        return variable.as(type)
                .texts("Namespace", "Path")
                .numbers("CreateIndex", "ModifyIndex")
                .with("CreateTime", time(variable.get("CreateTime")))
                .with("ModifyTime", time(variable.get("ModifyTime")));
    }

    private static GoValue time(JsonView nanos) {
        return new GoValue.Time(Instant.EPOCH.plusNanos(nanos.number()).atZone(ZoneOffset.UTC));
    }

    private static GoMap items(FunctionCall call) {
        GoMap items = call.map(0);
        call.budget().elements(2L * items.entries().size());
        return items;
    }

    private static GoValue values(FunctionCall call) {
        return new GoValue.Seq(
                "[]string",
                items(call).entries().values().stream()
                        .map(ClusterFunctions::valueOf)
                        .toList());
    }

    private static GoValue tuples(FunctionCall call) {
        return GoValue.list(items(call).entries().entrySet().stream()
                .<GoValue>map(entry -> new JsonView(entry.getValue(), call.budget())
                        .as("dependency.NomadVarItemsTuple")
                        .with("K", entry.getKey())
                        .with("V", valueOf(entry.getValue()))
                        .build())
                .toList());
    }

    private static GoValue valueOf(GoValue item) {
        return GoComparison.plain(item);
    }

    private static GoValue parent(FunctionCall call) {
        GoValue parent = call.context().parents().get(call.map(0));
        if (parent == null) {
            throw new GoValueException("these items are a copy, and belong to no variable");
        }
        return parent;
    }
}
