package dev.caravan.template.function;

import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import java.util.Comparator;
import java.util.List;

/** This class turns Consul's JSON into the structs whose fields templates name. */
final class CatalogStructs {
    static final String CHECKS = "api.HealthChecks";

    private CatalogStructs() {}

    static GoValue instance(JsonView entry) {
        JsonView node = entry.get("Node");
        JsonView service = entry.get("Service");
        JsonView address = service.get("Address").text().isEmpty() ? node.get("Address") : service.get("Address");
        var tagged = new GoMap("map[string]api.ServiceAddress", endpoint(entry.get("")));
        service.get("TaggedAddresses").entries().forEach((tag, value) -> tagged.put(tag, endpoint(value)));
        List<GoValue> checks =
                entry.get("Checks").items().map(CatalogStructs::check).toList();
        return service.as("*dependency.HealthService")
                .with("Node", node.get("Node").text())
                .with("NodeID", node.get("ID").text())
                .with("NodeAddress", node.get("Address").text())
                .with("NodeTaggedAddresses", node.get("TaggedAddresses").stringMap())
                .with("NodeMeta", node.get("Meta").stringMap())
                .with("ServiceMeta", service.get("Meta").stringMap())
                .with("Address", address.text())
                .with("ServiceTaggedAddresses", tagged)
                .texts("ID")
                .with("Name", service.get("Service").text())
                .with("Tags", service.get("Tags").sortedStrings())
                .with("Checks", new GoValue.Seq(CHECKS, checks))
                .with("Status", status(entry))
                .numbers("Port")
                .with(
                        "Weights",
                        service.get("Weights")
                                .as("api.AgentWeights")
                                .numbers("Passing", "Warning")
                                .build())
                .build();
    }

    /** Returns the worst of its checks. */
    static String status(JsonView entry) {
        List<String> worstLast = List.of("passing", "warning", "critical", "maintenance");
        return entry.get("Checks")
                .items()
                .map(check -> {
                    String id = check.get("CheckID").text();
                    boolean maintained = id.equals("_node_maintenance") || id.startsWith("_service_maintenance:");
                    return maintained ? "maintenance" : check.get("Status").text();
                })
                .max(Comparator.comparingInt(worstLast::indexOf))
                .orElse("passing");
    }

    static GoValue node(JsonView node) {
        return node.as("*dependency.Node")
                .texts("ID", "Node", "Address", "Datacenter")
                .with("TaggedAddresses", node.get("TaggedAddresses").stringMap())
                .with("Meta", node.get("Meta").stringMap())
                .build();
    }

    static GoValue nodeWithServices(JsonView reply) {
        List<GoValue> services = reply.get("Services").entries().values().stream()
                .sorted(Comparator.comparing(service -> service.get("Service").text()))
                .<GoValue>map(service -> service.as("*dependency.CatalogNodeService")
                        .texts("ID", "Service")
                        .with("Tags", service.get("Tags").sortedStrings())
                        .with("Meta", service.get("Meta").stringMap())
                        .numbers("Port")
                        .texts("Address")
                        .flag("EnableTagOverride")
                        .build())
                .toList();
        return reply.as("*dependency.CatalogNode")
                .with("Node", reply.exists() ? node(reply.get("Node")) : GoValue.Nothing.NIL)
                .with("Services", new GoValue.Seq("[]*dependency.CatalogNodeService", services))
                .build();
    }

    static GoValue leaf(JsonView leaf) {
        return leaf.as("*api.LeafCert")
                .texts("SerialNumber", "CertPEM", "PrivateKeyPEM", "Service", "ServiceURI")
                .with("ValidAfter", leaf.get("ValidAfter").time())
                .with("ValidBefore", leaf.get("ValidBefore").time())
                .numbers("CreateIndex", "ModifyIndex")
                .build();
    }

    static GoValue root(JsonView root) {
        return root.as("*api.CARoot")
                .texts("ID", "Name")
                .with("RootCertPEM", root.get("RootCert").text())
                .flag("Active")
                .numbers("CreateIndex", "ModifyIndex")
                .build();
    }

    private static GoValue endpoint(JsonView address) {
        return address.as("api.ServiceAddress").texts("Address").numbers("Port").build();
    }

    private static GoValue check(JsonView check) {
        return check.as("*api.HealthCheck")
                .texts("Node", "CheckID", "Name", "Status", "Notes", "Output", "ServiceID", "ServiceName")
                .with("ServiceTags", check.get("ServiceTags").strings())
                .texts("Type")
                .numbers("CreateIndex", "ModifyIndex")
                .build();
    }
}
