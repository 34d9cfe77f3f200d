package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.ExposePath;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.SidecarProxy;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.connect.Upstream;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.model.net.IpAddress;
import dev.caravan.workload.ServiceRules;
import dev.caravan.workload.address.PortChoice;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** These rules validate a group's sidecars and native services. */
final class ConnectRules extends BlockRules {
    private final TaskGroup group;
    private final Map<String, Port> ports = new HashMap<>();
    /** What listens on each address and port, or socket, inside the group's network. */
    private final Map<String, Map<String, String>> listeners = new HashMap<>();

    ConnectRules(TaskGroup group, JobFindings findings) {
        super(findings);
        this.group = group;
    }

    void check() {
        var parts = new HashSet<MeshTask>();
        if (!group.services().isEmpty()) {
            services(parts);
        }
        for (Task task : group.tasks()) {
            for (Service service : task.services()) {
                exposedChecks(service);
            }
            require(
                    task.kind().isEmpty()
                            || MeshTask.of(task).filter(parts::remove).isPresent(),
                    task,
                    "Kind",
                    "names no connect block of the group: remove it, or the whole task if that was injected");
        }
    }

    /** Adds to {@code parts} the tasks that the group's services imply. */
    private void services(Set<MeshTask> parts) {
        List<Service> inMesh = group.services().stream()
                .filter(service -> service.connect() != null)
                .toList();
        if (!inMesh.isEmpty()) {
            group.networks().forEach(network -> network.ports().forEach(port -> ports.put(port.label(), port)));
        }
        distinct(inMesh, Service::name, "Name", "mesh service");
        inMesh.forEach(service -> connect(service, Objects.requireNonNull(service.connect())));
        group.services().forEach(this::exposedChecks);
        inMesh.forEach(service -> MeshTask.of(service).ifPresent(parts::add));
    }

    private void connect(Service service, Connect connect) {
        SidecarService sidecar = connect.sidecarService();
        Gateway gateway = connect.gateway();
        if (Stream.of(sidecar != null, gateway != null, connect.connectNative())
                        .filter(it -> it)
                        .count()
                != 1) {
            findings.problem(connect, "", "needs exactly one of sidecar_service, gateway and native = true");
            return;
        }
        require(service.kind().isEmpty(), service, "Kind", "cannot be set beside a connect block, which decides it");
        if (sidecar != null) {
            require(
                    !group.networks().isEmpty() && isOwn(group.networks().getFirst()),
                    connect,
                    "SidecarService",
                    "a sidecar needs a bridge network: give the group network { mode = \"bridge\" }");
            sidecar(service, sidecar);
        } else if (gateway != null) {
            new MeshGatewayRules(findings).check(service, gateway);
        } else {
            require(connect.sidecarTask() == null, connect, "SidecarTask", "a native service has no proxy to run");
            require(
                    group.task(service.taskName()).isPresent(),
                    service,
                    "TaskName",
                    "a native service must name the task that serves it");
        }
    }

    private static boolean isOwn(Network network) {
        return network.mode().equals("bridge") || network.mode().startsWith("cni/");
    }

    private void sidecar(Service service, SidecarService sidecar) {
        ServiceRules.metaProblems(sidecar.meta()).forEach(problem -> findings.problem(sidecar, "Meta", problem));
        require(
                !sidecar.config().containsKey("envoy_bootstrap_json_tpl"),
                sidecar,
                "Proxy",
                "config.envoy_bootstrap_json_tpl is not supported: render your own bootstrap, and run it in a sidecar_task");
        SidecarProxy proxy = sidecar.proxy();
        int local = proxy != null && proxy.localServicePort() > 0
                ? proxy.localServicePort()
                : insidePort(service.portLabel());
        var destinations = new HashSet<List<String>>();
        for (Upstream upstream : sidecar.upstreams()) {
            upstream(upstream);
            if (local > 0
                    && upstream.localBindPort() == local
                    && upstream.localBindAddress().isEmpty()) {
                findings.warning(upstream, "LocalBindPort", "is also the service's own port, and only one can have it");
            }
            require(
                    destinations.add(List.of(
                            upstream.destinationName(),
                            upstream.destinationType().replace("service", ""),
                            upstream.destinationNamespace(),
                            upstream.destinationPartition(),
                            upstream.destinationPeer(),
                            upstream.datacenter())),
                    upstream,
                    "DestinationName",
                    "the proxy has an upstream to this destination already");
        }
        sidecar.exposedPaths().forEach(this::exposedPath);
    }

    private void upstream(Upstream upstream) {
        required(upstream.destinationName(), upstream, "DestinationName");
        String address = upstream.bindAddress();
        if (!upstream.localBindSocketPath().isEmpty()) {
            require(upstream.localBindPort() == 0, upstream, "LocalBindPort", "cannot be set beside a socket path");
            claim(upstream, "LocalBindSocketPath", "socket " + Phrases.quote(upstream.localBindSocketPath()), "");
        } else if (upstream.localBindPort() == 0) {
            findings.problem(upstream, "LocalBindPort", "is required");
        } else if (!address.contains("${") && IpAddress.tryParse(address).isEmpty()) {
            findings.problem(upstream, "LocalBindAddress", Phrases.quote(address) + " is not an IP address");
        } else {
            claim(upstream, "LocalBindPort", "port " + upstream.localBindPort(), address);
        }
    }

    private void claim(Upstream upstream, String member, String place, String address) {
        Map<String, String> holders = listeners.computeIfAbsent(place, _ -> new HashMap<>());
        Optional<String> holder = address.equals("0.0.0.0")
                ? holders.values().stream().findAny()
                : Optional.ofNullable(holders.getOrDefault(address, holders.get("0.0.0.0")));
        holder.ifPresent(name ->
                findings.problem(upstream, member, place + " is already taken by the upstream " + Phrases.quote(name)));
        holders.putIfAbsent(address, upstream.destinationName());
    }

    private void exposedPath(ExposePath path) {
        require(path.path().startsWith("/") || path.path().startsWith("${"), path, "Path", "must begin with a slash");
        require(List.of("", "http", "http2").contains(path.protocol()), path, "Protocol", "must be http or http2");
        require(path.localPathPort() > 0, path, "LocalPathPort", "is required");
        if (!path.listenerPort().contains("${") && !ports.containsKey(path.listenerPort())) {
            findings.problem(
                    path,
                    "ListenerPort",
                    "must be the label of a port of the group's network, not " + Phrases.quote(path.listenerPort()));
        }
    }

    private void exposedChecks(Service service) {
        for (Check check : service.checks()) {
            if (check.expose()) {
                require(
                        service.connect() != null && service.connect().sidecarService() != null,
                        check,
                        "Expose",
                        "needs a sidecar to expose the check: give the group's service connect { sidecar_service {} }");
                require(
                        check.type() == CheckType.HTTP || check.type() == CheckType.GRPC,
                        check,
                        "Expose",
                        "is only for http and grpc checks");
                require(
                        !service.portLabel().isEmpty(),
                        check,
                        "Expose",
                        "needs the service's port, to pass checks on to");
            }
        }
    }

    /** 0 where it is not known before placement. */
    private int insidePort(String label) {
        Port port = ports.get(label);
        if (port != null) {
            return port.to() > 0 ? port.to() : port.value();
        }
        return PortChoice.parse(label) instanceof PortChoice.Literal(int number) ? number : 0;
    }
}
