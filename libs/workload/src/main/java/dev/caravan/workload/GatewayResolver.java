package dev.caravan.workload;

import dev.caravan.model.job.AddressMode;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.connect.BindAddress;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.GatewayProxy;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.workload.address.AddressRule;
import dev.caravan.workload.address.Endpoint;
import dev.caravan.workload.address.Unresolvable;
import dev.caravan.workload.env.TaskEnvironment;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The gateway resolver makes a resolved service a gateway of the mesh. */
record GatewayResolver(Workload workload, TaskEnvironment environment, AddressRule addresses) {
    Registration gateway(Service service, MeshTask part, Gateway gateway, Registration plain) throws Unresolvable {
        var registration = RegistrationBuilder.builder(plain);
        var binds = new TreeMap<String, Integer>();
        var ports = new TreeSet<Integer>();
        String port = environment.interpolate(service.portLabel());
        if (gateway.ingress() != null) {
            gateway.ingress().listeners().forEach(listener -> ports.add(listener.port()));
            // Consul takes only the address from this, and each port from its listener.
            binds.put("default", ports.first());
            registration.kind("ingress-gateway");
        } else if (gateway.terminating() != null) {
            binds.put("default", addresses.insidePort(port));
            registration.kind("terminating-gateway");
        } else {
            Endpoint lan = isOnHostNetwork() ? plain.endpoint() : addresses.endpoint(AddressMode.HOST, part.lanLabel());
            binds.put("wan", addresses.insidePort(port));
            binds.put("lan", addresses.insidePort(isOnHostNetwork() ? port : part.lanLabel()));
            var tagged = new TreeMap<>(Map.of("lan", lan, "wan", plain.endpoint()));
            tagged.putAll(plain.taggedAddresses());
            registration.kind("mesh-gateway").endpoint(lan).taggedAddresses(tagged);
        }
        GatewayProxy proxy = gateway.proxy();
        if (gateway.ingress() == null) {
            ports.addAll(
                    proxy == null || proxy.envoyGatewayBindAddresses().isEmpty()
                            ? binds.values()
                            : proxy.envoyGatewayBindAddresses().values().stream()
                                    .map(BindAddress::port)
                                    .filter(number -> number > 0)
                                    .toList());
        }
        Record entry = gateway.ingress() != null ? gateway.ingress() : gateway.terminating();
        var config = gatewayConfig(proxy, binds, plain.endpoint().anyAddress());
        return registration
                .mesh(new MeshRole.Gateway(part, entry, config, List.copyOf(ports)))
                .build();
    }

    private Map<String, Object> gatewayConfig(@Nullable GatewayProxy proxy, Map<String, Integer> binds, String any) {
        var config = new TreeMap<String, Object>();
        var bound = new TreeMap<String, Object>();
        if (proxy != null) {
            config.put("connect_timeout_ms", proxy.connectTimeout().toMillis());
            config.put("envoy_gateway_bind_tagged_addresses", proxy.envoyGatewayBindTaggedAddresses());
            config.put("envoy_gateway_no_default_bind", proxy.envoyGatewayNoDefaultBind());
            config.put("envoy_dns_discovery_type", proxy.envoyDnsDiscoveryType());
            config.values().removeIf(value -> value.equals(false) || value.equals(""));
            proxy.envoyGatewayBindAddresses()
                    .forEach((name, bind) ->
                            bound.put(name, bind(environment.interpolate(bind.address()), bind.port())));
        }
        // The address that is registered is the node's, which a network of the group's own does not hold.
        if (bound.isEmpty() && !isOnHostNetwork()) {
            binds.forEach((name, port) -> bound.put(name, bind(any, port)));
            config.put("envoy_gateway_no_default_bind", true);
        }
        if (!bound.isEmpty()) {
            config.put("envoy_gateway_bind_addresses", bound);
        }
        if (proxy != null) {
            config.putAll(environment.interpolateConfig(proxy.config()));
        }
        return config;
    }

    private static Map<String, Object> bind(String address, int port) {
        return Map.of("Address", address, "Port", port);
    }

    private boolean isOnHostNetwork() {
        return workload.group().networks().stream()
                .allMatch(network -> List.of("", "host").contains(network.mode()));
    }
}
