package dev.caravan.jobspec.rules;

import dev.caravan.model.job.Network;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * This class bounds the JSON of a group's allocation, which travels whole in one Kafka record of 512 KiB. Each figure is
 * that of the model's record with IPv6 addresses, and with as little of a status as an agent can trim it to.
 */
final class AllocationSize {
    /** The rest of a record is for its frame and a node, and for what no job file decides, such as placement metrics. */
    static final int MAX_BYTES = 384 * 1024;

    private static final int PER_TASK = 1100;
    private static final int PER_CORE = 6;
    private static final int PER_NETWORK = 120;
    private static final int PER_PORT = 105;
    /** This is a service's id, and the reason why Consul does not hold it. */
    private static final int PER_CONSUL_SERVICE = 450;

    private static final int PER_CONSUL_CHECK = 420;
    /** The agent cuts the texts of its own checks as far as it must. */
    private static final int PER_AGENT_CHECK = 240;
    /** An agent that trims its events leaves this much room for what Consul may yet add. */
    private static final int LEFT_FOR_CONSUL = 64 * 1024;

    private static final int UNTRIMMED_EVENTS = 128 * 1024;

    private AllocationSize() {}

    static long of(TaskGroup group) {
        // A group's ports are written twice.
        long size = 2 * networks(group.networks());
        long ofConsul = 0;
        var services = new ArrayList<>(group.services());
        for (Task task : group.tasks()) {
            size += task(task);
            services.addAll(task.services());
            ofConsul += task.services().size() * bytes(task.name());
        }
        for (Service service : services) {
            if (service.provider() == Provider.CONSUL) {
                ofConsul += inConsul(service);
            } else {
                size += (long) PER_AGENT_CHECK * service.checks().size();
            }
        }
        return size + ofConsul + (ofConsul > LEFT_FOR_CONSUL ? UNTRIMMED_EVENTS : 0);
    }

    /** A task's name stands in its resources, its lifecycle and its state. A container reports its ports again. */
    private static long task(Task task) {
        return PER_TASK
                + 3 * bytes(task.name())
                + (long) PER_CORE * task.resources().cores()
                + networks(task.resources().networks())
                + Stream.of("network_mode", "port_map", "ports")
                        .flatMap(key -> Stream.ofNullable(task.config().get(key)))
                        .mapToLong(value -> 2 * bytes(value))
                        .sum();
    }

    private static long networks(List<Network> networks) {
        return networks.stream()
                .mapToLong(network -> PER_NETWORK
                        + bytes(network.mode())
                        + network.ports().stream()
                                .mapToLong(port -> PER_PORT + bytes(port.label()) + bytes(port.hostNetwork()))
                                .sum())
                .sum();
    }

    /** A sidecar is a second service, with two checks. */
    private static long inConsul(Service service) {
        boolean hasSidecar = service.connect() != null && service.connect().sidecarService() != null;
        return PER_CONSUL_SERVICE
                + (hasSidecar ? PER_CONSUL_SERVICE + 2 * PER_CONSUL_CHECK : 0)
                + service.checks().stream()
                        .mapToLong(check -> PER_CONSUL_CHECK + bytes(check.name()))
                        .sum();
    }

    private static long bytes(Object value) {
        return Json.bytes(value).length;
    }
}
