package dev.caravan.workload.env;

import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.connect.Upstream;
import dev.caravan.model.net.IpAddress;
import java.util.HashMap;
import java.util.Map;

/** Upstream variables tell a group's tasks where its sidecars offer their upstreams. */
final class UpstreamVariables {
    private UpstreamVariables() {}

    static Map<String, String> of(TaskGroup group, TaskEnvironment environment) {
        var variables = new HashMap<String, String>();
        for (Service service : group.services()) {
            Connect connect = service.connect();
            SidecarService sidecar = connect == null ? null : connect.sidecarService();
            if (sidecar != null) {
                sidecar.upstreams().stream()
                        .filter(upstream -> upstream.localBindPort() > 0)
                        .forEach(upstream -> add(upstream, environment, variables));
            }
        }
        return variables;
    }

    private static void add(Upstream upstream, TaskEnvironment environment, Map<String, String> variables) {
        String name = environment.interpolate(upstream.destinationName());
        String host = environment.interpolate(upstream.bindAddress());
        int port = upstream.localBindPort();
        variables.put("NOMAD_UPSTREAM_IP_" + name, host);
        variables.put("NOMAD_UPSTREAM_PORT_" + name, String.valueOf(port));
        variables.put("NOMAD_UPSTREAM_ADDR_" + name, IpAddress.bracketed(host) + ":" + port);
    }
}
