package dev.caravan.cli.leftovers;

import dev.caravan.cli.http.ConsulVariables;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.model.net.IpAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** This client asks one Consul agent for its own services and for the catalog. */
record ConsulCatalogClient(HttpEndpoint endpoint) {
    record Service(String id, String service, String address, int port) {}

    record Node(String node, String address) {}

    record NodeServices(Map<String, Service> services) {}

    record Check(String node, String checkId, String serviceId, String status) {}

    static ConsulCatalogClient from(Map<String, String> environment) {
        return new ConsulCatalogClient(ConsulVariables.endpoint(environment));
    }

    ConsulCatalogClient at(String address) {
        return new ConsulCatalogClient(
                endpoint.at(HttpEndpoint.address(address, endpoint.base().getScheme(), "an agent's address")));
    }

    /** Returns the Consul agent of another node, supposing that it listens as this one does. */
    ConsulCatalogClient on(Node node) {
        int port = endpoint.base().getPort();
        return at(IpAddress.bracketed(node.address()) + (port < 0 ? "" : ":" + port));
    }

    String nodeName() {
        return get("/agent/self").json().path("Config").path("NodeName").asText();
    }

    Collection<Service> ownServices() {
        return get("/agent/services").values(Service.class);
    }

    List<Node> nodes() {
        return get("/catalog/nodes").list(Node.class);
    }

    Collection<Service> catalogServices(String node) {
        return get("/catalog/node/" + HttpEndpoint.escape(node))
                .optional(NodeServices.class)
                .map(found -> found.services().values())
                .orElse(List.of());
    }

    List<Check> checks() {
        return get("/health/state/any").list(Check.class);
    }

    /** A sidecar goes with its service, and newer Consul agents then answer 404 for it. */
    void deregister(String serviceId) {
        try {
            endpoint.send("PUT", "/v1/agent/service/deregister/" + HttpEndpoint.escape(serviceId), null);
        } catch (RequestFailure failure) {
            if (failure.status() != 404) {
                throw failure;
            }
        }
    }

    void deregisterFromCatalog(String node, String serviceId) {
        endpoint.send("PUT", "/v1/catalog/deregister", Map.of("Node", node, "ServiceID", serviceId));
    }

    private HttpReply get(String path) {
        return endpoint.send("GET", "/v1" + path, null);
    }
}
