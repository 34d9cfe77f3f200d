package dev.caravan.consul.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.consul.diff.HeldMesh;
import dev.caravan.consul.diff.SparseJson;
import dev.caravan.model.json.Json;
import dev.caravan.workload.MeshRole;
import java.util.Set;
import java.util.stream.Collectors;

/** This class writes and reads a service's {@code Connect} and {@code Proxy} members. */
final class ProxyJson {
    private ProxyJson() {}

    static void write(MeshRole role, ObjectNode service) {
        if (role instanceof MeshRole.Native) {
            service.putObject("Connect").put("Native", true);
        }
        if (role instanceof MeshRole.Proxy proxy) {
            service.putObject("Proxy").set("Config", Json.MAPPER.valueToTree(proxy.config()));
        }
        if (role instanceof MeshRole.Sidecar sidecar) {
            ObjectNode proxy = service.withObjectProperty("Proxy")
                    .put("DestinationServiceName", sidecar.destinationName())
                    .put("DestinationServiceID", sidecar.destination().value())
                    .put("LocalServiceAddress", sidecar.localAddress())
                    .put("LocalServicePort", sidecar.localPort());
            sidecar.upstreams()
                    .forEach(upstream -> proxy.withArrayProperty("Upstreams").add(SparseJson.of(upstream)));
            sidecar.exposed()
                    .forEach(path -> proxy.withObjectProperty("Expose")
                            .withArrayProperty("Paths")
                            .add(SparseJson.of(path)));
        }
    }

    static HeldMesh read(JsonNode service) {
        JsonNode proxy = service.path("Proxy");
        var held = new HeldMesh(
                service.path("Connect").path("Native").asBoolean(),
                HeldMesh.destination(
                        proxy.path("DestinationServiceName").asText(""),
                        proxy.path("DestinationServiceID").asText(""),
                        proxy.path("LocalServiceAddress").asText(""),
                        proxy.path("LocalServicePort").asInt()),
                proxy.path("Config").path("bind_port").asText(""),
                routes(proxy.path("Upstreams"), "LocalBindPort", "DestinationName"),
                routes(proxy.path("Expose").path("Paths"), "ListenerPort", "Path"));
        // Thousands of plain services share the one value.
        return held.equals(HeldMesh.NONE) ? HeldMesh.NONE : held;
    }

    private static Set<HeldMesh.Route> routes(JsonNode list, String port, String target) {
        return list.valueStream()
                .map(each -> new HeldMesh.Route(
                        each.path(port).asInt(), each.path(target).asText()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
