package dev.caravan.workload.env;

import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.job.Task;
import dev.caravan.model.net.IpAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Port variables tell a task its ports and addresses. */
final class PortVariables {
    private final Map<String, String> variables = new HashMap<>();

    private PortVariables() {}

    static Map<String, String> of(Allocation allocation, @Nullable Task task) {
        var all = new PortVariables();
        Map<String, Integer> portMap = task == null ? Map.of() : portMap(task);
        allocation
                .allocatedResources()
                .tasks()
                .forEach((name, share) -> share.networks().stream()
                        .flatMap(AllocatedNetwork::ports)
                        .forEach(port -> {
                            if (task != null && name.equals(task.name())) {
                                all.own(port, portMap, null);
                            } else {
                                all.ofSibling(name, port);
                            }
                        }));
        for (AllocatedPort port : allocation.allocatedResources().shared().ports()) {
            all.own(port, portMap, allocation.networkStatus());
        }
        return all.variables;
    }

    private void own(AllocatedPort port, Map<String, Integer> portMap, @Nullable NetworkStatus namespace) {
        String label = port.label();
        IpAddress host = port.hostIp();
        int inside = portMap.getOrDefault(label, port.inside());
        put("IP", label, host);
        put(host.isIpv6() ? "IPv6" : "IPv4", label, host);
        put("ADDR", label, host.withPort(port.value()));
        put("PORT", label, inside);
        put("HOST_IP", label, host);
        put("HOST_ADDR", label, host.withPort(port.value()));
        put("HOST_PORT", label, port.value());
        put("ALLOC_PORT", label, inside);
        if (namespace == null) {
            return;
        }
        IpAddress address = namespace.address() != null ? namespace.address() : namespace.addressIpv6();
        if (address != null) {
            put("ALLOC_INTERFACE", label, namespace.interfaceName());
            put("ALLOC_IP", label, address);
            put("ALLOC_ADDR", label, address.withPort(inside));
        }
    }

    private void ofSibling(String task, AllocatedPort port) {
        String label = task + "_" + port.label();
        put("IP", label, port.hostIp());
        put("ADDR", label, port.hostIp().withPort(port.value()));
        put("PORT", label, port.value());
    }

    private void put(String kind, String label, Object value) {
        variables.put("NOMAD_" + kind + "_" + label, value.toString());
    }

    /** Docker's {@code port_map}, written as an attribute (a map) or as blocks (a list of maps). */
    private static Map<String, Integer> portMap(Task task) {
        Object written = task.config().getOrDefault("port_map", List.of());
        var ports = new HashMap<String, Integer>();
        for (Object block : written instanceof List<?> blocks ? blocks : List.of(written)) {
            if (block instanceof Map<?, ?> entries) {
                entries.forEach((label, port) -> {
                    if (String.valueOf(port).matches("\\d{1,5}")) {
                        ports.put(String.valueOf(label), Integer.valueOf(String.valueOf(port)));
                    }
                });
            }
        }
        return ports;
    }
}
