package dev.caravan.workload;

import dev.caravan.model.job.connect.Upstream;
import dev.caravan.model.mesh.MeshTask;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A mesh role says what a registration is to Consul's service mesh. */
public sealed interface MeshRole {
    MeshRole NONE = new None();

    record None() implements MeshRole {}

    record Native() implements MeshRole {}

    /** A proxy that one of the group's tasks runs. */
    sealed interface Proxy extends MeshRole {
        MeshTask part();

        /** Opaque to Caravan, but for where it binds. */
        Map<String, Object> config();

        /** The ports that it listens on, inside the group's network, once it has its configuration. */
        List<Integer> ports();
    }

    /** @param localPort 0 for a service that only calls others */
    record Sidecar(
            MeshTask part,
            ServiceId destination,
            String destinationName,
            String localAddress,
            int localPort,
            List<Upstream> upstreams,
            List<Exposed> exposed,
            Map<String, Object> config,
            List<Integer> ports)
            implements Proxy {}

    /** @param entry the job's {@code ingress} or {@code terminating} block; null for a mesh gateway, which has none */
    record Gateway(MeshTask part, @Nullable Record entry, Map<String, Object> config, List<Integer> ports)
            implements Proxy {}

    /** A path that a sidecar serves without the mesh's TLS. */
    record Exposed(String path, String protocol, int localPathPort, int listenerPort) {}
}
