package dev.caravan.workload;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.AddressMode;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.connect.ExposePath;
import dev.caravan.model.job.connect.SidecarProxy;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.connect.Upstream;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.workload.address.AddressRule;
import dev.caravan.workload.address.Endpoint;
import dev.caravan.workload.address.PortChoice;
import dev.caravan.workload.address.Unresolvable;
import dev.caravan.workload.env.TaskEnvironment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** The sidecar resolver makes the registration of the sidecar beside a resolved service. */
record SidecarResolver(Workload workload, TaskEnvironment environment, AddressRule addresses) {

    Registration sidecar(DeclaredService declared, MeshTask part, SidecarService sidecar, Registration parent)
            throws Unresolvable {
        Service service = declared.service();
        String label = sidecar.port().isEmpty() ? part.label() : environment.interpolate(sidecar.port());
        Endpoint endpoint = addresses.endpoint(sidecarMode(service), label);
        var config = new TreeMap<String, Object>(
                Map.of("bind_address", endpoint.anyAddress(), "bind_port", addresses.insidePort(label)));
        config.putAll(environment.interpolateConfig(sidecar.config()));
        SidecarProxy proxy = sidecar.proxy();
        int localPort = proxy != null && proxy.localServicePort() > 0
                ? proxy.localServicePort()
                : addresses.insidePort(environment.interpolate(service.portLabel()));
        List<Upstream> upstreams =
                sidecar.upstreams().stream().map(this::interpolated).toList();
        List<MeshRole.Exposed> exposed = exposed(service, sidecar, localPort);
        var role = new MeshRole.Sidecar(
                part,
                parent.id(),
                parent.name(),
                proxy == null || proxy.localServiceAddress().isEmpty()
                        ? "127.0.0.1"
                        : environment.interpolate(proxy.localServiceAddress()),
                localPort,
                upstreams,
                exposed,
                config,
                ports(config, upstreams, exposed));
        // As for a sidecar that is nested in its service, tags and meta are the service's unless it has its own.
        return RegistrationBuilder.builder(parent)
                .id(ServiceId.of(workload.allocation().id(), declared.sidecarKey()))
                .name(parent.name() + "-sidecar-proxy")
                .kind("connect-proxy")
                .endpoint(endpoint)
                .tags(sidecar.tags().isEmpty() ? parent.tags() : environment.interpolate(sidecar.tags()))
                .meta(sidecar.meta().isEmpty() ? parent.meta() : environment.interpolate(sidecar.meta()))
                .taggedAddresses(Map.of())
                .enableTagOverride(false)
                .checks(checks(sidecar, role, endpoint))
                .mesh(role)
                .build();
    }

    /**
     * Other nodes reach a bridge only through the node's port. A CNI network may have routes, and no such port. A node
     * on loopback has no other nodes, and in another group's network its address would mean that group.
     */
    private AddressMode sidecarMode(Service service) {
        Allocation allocation = workload.allocation();
        if (allocation.networkStatus() != null
                && allocation.nodeAddress().value().isLoopbackAddress()) {
            return AddressMode.ALLOC;
        }
        boolean routed = workload.group().networks().stream()
                .anyMatch(network -> network.mode().startsWith("cni/"));
        AddressMode mode = service.addressMode();
        return routed && (mode == AddressMode.ALLOC || mode == AddressMode.ALLOC_IPV6) ? mode : AddressMode.HOST;
    }

    private List<ResolvedCheck> checks(SidecarService sidecar, MeshRole.Sidecar role, Endpoint endpoint) {
        AllocId allocation = workload.allocation().id();
        ResolvedCheck ofService = workload.allocation().groupServing()
                ? SidecarChecks.alias(allocation, role.part(), role.destination())
                : SidecarChecks.withheld(allocation, role.part());
        return sidecar.disableDefaultTcpCheck()
                ? List.of(ofService)
                : List.of(SidecarChecks.listening(allocation, role.part(), endpoint), ofService);
    }

    private List<MeshRole.Exposed> exposed(Service service, SidecarService sidecar, int localPort) throws Unresolvable {
        var exposed = new LinkedHashMap<List<Object>, MeshRole.Exposed>();
        for (ExposePath path : sidecar.exposedPaths()) {
            expose(path.path(), path.protocol(), path.localPathPort(), path.listenerPort(), exposed);
        }
        for (Check check : service.checks()) {
            if (check.expose() && check.type() == CheckType.GRPC) {
                expose("/grpc.health.v1.Health/Check", "http2", localPort, check.portLabel(), exposed);
            } else if (check.expose()) {
                // Envoy matches the path alone.
                String path = ("/" + check.path().replaceFirst("^/", "")).replaceFirst("(?s)\\?.*", "");
                expose(path, "http", localPort, check.portLabel(), exposed);
            }
        }
        return List.copyOf(exposed.values());
    }

    private void expose(String path, String protocol, int local, String label, Map<List<Object>, MeshRole.Exposed> into)
            throws Unresolvable {
        var exposed = new MeshRole.Exposed(
                environment.interpolate(path),
                protocol.isEmpty() ? "http" : protocol,
                local,
                addresses.insidePort(environment.interpolate(label)));
        into.putIfAbsent(List.of(exposed.path(), exposed.listenerPort()), exposed);
    }

    private Upstream interpolated(Upstream upstream) {
        return new Upstream(
                environment.interpolate(upstream.destinationName()),
                environment.interpolate(upstream.destinationNamespace()),
                environment.interpolate(upstream.destinationPeer()),
                environment.interpolate(upstream.destinationPartition()),
                upstream.destinationType(),
                upstream.localBindPort(),
                environment.interpolate(upstream.datacenter()),
                environment.interpolate(upstream.localBindAddress()),
                environment.interpolate(upstream.localBindSocketPath()),
                upstream.localBindSocketMode(),
                upstream.meshGateway(),
                environment.interpolateConfig(upstream.config()));
    }

    private static List<Integer> ports(
            Map<String, Object> config, List<Upstream> upstreams, List<MeshRole.Exposed> exposed) {
        var ports = new TreeSet<Integer>();
        if (PortChoice.parse(String.valueOf(config.get("bind_port"))) instanceof PortChoice.Literal(int port)) {
            ports.add(port);
        }
        upstreams.forEach(upstream -> ports.add(upstream.localBindPort()));
        exposed.forEach(path -> ports.add(path.listenerPort()));
        ports.remove(0);
        return List.copyOf(ports);
    }
}
