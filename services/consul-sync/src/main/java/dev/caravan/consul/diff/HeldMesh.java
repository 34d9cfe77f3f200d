package dev.caravan.consul.diff;

import dev.caravan.workload.MeshRole;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A held mesh is as much of a service's part in the mesh as Consul gives back unchanged. Consul merges central defaults
 * into the rest, which the digest in the meta covers instead.
 *
 * @param destination the name and id of a sidecar's service, and where it listens; empty for any other
 * @param bindPort as text, since {@code config} may hold it either way
 */
public record HeldMesh(
        boolean connectNative, String destination, String bindPort, Set<Route> upstreams, Set<Route> exposed) {
    public static final HeldMesh NONE = new HeldMesh(false, "", "", Set.of(), Set.of());

    /** A route is a port of the proxy, and the service or the path behind it. */
    public record Route(int port, String target) {}

    public static String destination(String name, String id, String address, int port) {
        return name.isEmpty() ? "" : String.join(" ", name, id, address, String.valueOf(port));
    }

    static HeldMesh of(MeshRole role) {
        return switch (role) {
            case MeshRole.None _, MeshRole.Gateway _ -> NONE;
            case MeshRole.Native _ -> new HeldMesh(true, "", "", Set.of(), Set.of());
            case MeshRole.Sidecar it ->
                new HeldMesh(
                        false,
                        destination(it.destinationName(), it.destination().value(), it.localAddress(), it.localPort()),
                        String.valueOf(it.config().get("bind_port")),
                        it.upstreams().stream()
                                .map(upstream -> new Route(upstream.localBindPort(), upstream.destinationName()))
                                .collect(Collectors.toUnmodifiableSet()),
                        it.exposed().stream()
                                .map(path -> new Route(path.listenerPort(), path.path()))
                                .collect(Collectors.toUnmodifiableSet()));
        };
    }

    /** Central defaults can add exposed paths, and upstreams that have no port. */
    boolean covers(HeldMesh wanted) {
        return connectNative == wanted.connectNative
                && destination.equals(wanted.destination)
                && (wanted.bindPort.isEmpty() || bindPort.equals(wanted.bindPort))
                && exposed.containsAll(wanted.exposed)
                && upstreams.containsAll(wanted.upstreams)
                && upstreams.stream().allMatch(route -> route.port() == 0 || wanted.upstreams.contains(route));
    }
}
