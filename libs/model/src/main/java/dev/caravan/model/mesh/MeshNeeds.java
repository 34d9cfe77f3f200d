package dev.caravan.model.mesh;

import dev.caravan.model.job.Check;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.MeshGateway;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.connect.Upstream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Mesh needs are what a group in the mesh asks of a node. It is public, so it names settings and holds none of their
 * values.
 *
 * @param stockProxy whether it leaves the choice of a proxy's program to the node
 * @param ownProxy whether it brings a proxy of its own, in a {@code sidecar_task}
 * @param edgeGateway whether it has an ingress or a terminating gateway
 * @param envoyOnly what its stock proxies use that Consul's built-in one lacks
 */
public record MeshNeeds(boolean stockProxy, boolean ownProxy, boolean edgeGateway, List<String> envoyOnly) {
    /** The node's attributes. {@code GRPC} is a port, or -1. */
    public static final String CONNECT = "consul.connect";

    public static final String GRPC = "consul.grpc";
    public static final String PROXY = "connect.proxy";
    public static final String PROXY_DRIVERS = "connect.proxy_drivers";
    public static final String PROXY_PROBLEM = "connect.proxy_problem";
    public static final String BUILT_IN = "builtin";

    private static final Set<String> BUILT_IN_SETTINGS = Set.of("bind_address", "bind_port");

    /** Nothing for a group outside the mesh. */
    public static Optional<MeshNeeds> of(TaskGroup group) {
        if (group.services().stream().allMatch(service -> MeshTask.of(service).isEmpty())) {
            return Optional.empty();
        }
        var envoyOnly = new TreeSet<String>();
        boolean edgeGateway = false;
        for (Service service : group.services()) {
            Optional<MeshTask> part = MeshTask.of(service);
            edgeGateway |= part.filter(it -> it.role().isGateway() && it.role() != MeshTask.Role.MESH)
                    .isPresent();
            if (part.flatMap(it -> it.taskIn(group)).filter(MeshTask::isStock).isPresent()) {
                addEnvoyOnly(service, envoyOnly);
            }
        }
        return Optional.of(new MeshNeeds(
                group.tasks().stream().anyMatch(MeshTask::isStock),
                group.tasks().stream().anyMatch(task -> MeshTask.isProxy(task) && !MeshTask.isStock(task)),
                edgeGateway,
                List.copyOf(envoyOnly)));
    }

    /** Why a node with these attributes cannot run the group. */
    public Optional<String> unmetBy(Map<String, String> attributes) {
        if (!attributes.containsKey(CONNECT)) {
            return Optional.of("the service mesh needs a Consul agent, and none has described itself to the node"
                    + " (with ACLs, the node's token needs agent:read)");
        }
        if (!"true".equals(attributes.get(CONNECT))) {
            return Optional.of("Consul has Connect off: set connect.enabled in Consul");
        }
        boolean builtIn = BUILT_IN.equals(attributes.get(PROXY));
        if (stockProxy && builtIn && !envoyOnly.isEmpty()) {
            return Optional.of("the node runs Consul's built-in proxy, which lacks " + String.join(", ", envoyOnly)
                    + ": use a node with caravan.mesh.proxy=envoy");
        }
        if (edgeGateway && attributes.getOrDefault("consul.version", "").matches("1\\.[0-7]\\..*")) {
            return Optional.of("ingress and terminating gateways need Consul 1.8 or newer");
        }
        if ((ownProxy || (stockProxy && !builtIn))
                && !attributes.getOrDefault(GRPC, "").matches("[1-9]\\d*")) {
            return Optional.of("Consul has gRPC off, and proxies are configured through it: set ports.grpc in Consul");
        }
        if (stockProxy && !builtIn && !attributes.containsKey("driver." + MeshTask.STOCK_DRIVER.name())) {
            return Optional.of(
                    "the node has no Docker to run Envoy in: start Docker, or set caravan.mesh.proxy=builtin");
        }
        String drivers = attributes.get(PROXY_DRIVERS);
        if (stockProxy
                && drivers != null
                && Stream.of(drivers.split(",", -1)).noneMatch(name -> attributes.containsKey("driver." + name))) {
            return Optional.of("the built-in proxy needs the driver " + drivers.replace(",", " or "));
        }
        return stockProxy ? Optional.ofNullable(attributes.get(PROXY_PROBLEM)) : Optional.empty();
    }

    private static void addEnvoyOnly(Service service, Set<String> into) {
        Connect connect = service.connect();
        SidecarService sidecar = connect == null ? null : connect.sidecarService();
        if (sidecar == null) {
            into.add("gateways");
            return;
        }
        if (service.checks().stream().anyMatch(Check::expose)) {
            into.add("exposed checks");
        }
        if (!sidecar.exposedPaths().isEmpty()) {
            into.add("expose");
        }
        addEnvoyOnly(sidecar.config(), into);
        for (Upstream upstream : sidecar.upstreams()) {
            addEnvoyOnly(upstream.config(), into);
            MeshGateway gateway = upstream.meshGateway();
            if (gateway != null && List.of("local", "remote").contains(gateway.mode())) {
                into.add("mesh_gateway");
            }
            if (upstream.localBindAddress().contains(":")) {
                into.add("an IPv6 local_bind_address");
            }
            Map.of(
                            "datacenter", upstream.datacenter(),
                            "destination_peer", upstream.destinationPeer(),
                            "destination_partition", upstream.destinationPartition(),
                            "destination_namespace", upstream.destinationNamespace(),
                            "local_bind_socket_path", upstream.localBindSocketPath())
                    .forEach((name, value) -> {
                        if (!value.isEmpty() && !value.equals("default")) {
                            into.add(name);
                        }
                    });
        }
    }

    private static void addEnvoyOnly(Map<String, Object> config, Set<String> into) {
        config.forEach((key, value) -> {
            if (key.equals("protocol") && !"tcp".equals(value)) {
                into.add("protocols other than tcp");
            } else if (!key.equals("protocol") && !BUILT_IN_SETTINGS.contains(key)) {
                into.add("config." + key);
            }
        });
    }
}
