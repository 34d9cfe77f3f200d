package dev.caravan.workload;

import dev.caravan.model.job.AddressMode;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.names.ServiceNameKey;
import dev.caravan.workload.address.PortChoice;
import dev.caravan.workload.address.ServiceHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * These rules show, before any placement, that a service could never be registered. Variables get the benefit of the
 * doubt.
 */
public final class ServiceRules {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^${}]++}");

    /**
     * @param check the index of the check at fault, or null if it is the service itself
     * @param setting as a job file spells it
     */
    public record Problem(@Nullable Integer check, String setting, String message) {}

    private final TaskGroup group;
    private final @Nullable Task task;
    private final List<Problem> problems = new ArrayList<>();

    private ServiceRules(TaskGroup group, @Nullable Task task) {
        this.group = group;
        this.task = task;
    }

    /** For a service of a task, or of the group if the task is null. */
    public static List<Problem> problems(TaskGroup group, @Nullable Task task, Service service) {
        var rules = new ServiceRules(group, task);
        rules.service(service);
        for (int i = 0; i < service.checks().size(); i++) {
            rules.check(i, service, service.checks().get(i));
        }
        return List.copyOf(rules.problems);
    }

    private void service(Service service) {
        CatalogLimits.name(masked(service.name())).ifPresent(it -> add(null, "name", it));
        if (service.provider() == Provider.CONSUL) {
            if (ServiceNameKey.isReserved(service.name())) {
                add(null, "name", ServiceNameKey.RESERVED);
            }
            meta("meta", service.meta());
            meta("canary_meta", service.canaryMeta());
        }
        if (!service.address().isEmpty() && service.addressMode() != AddressMode.AUTO) {
            add(null, "address_mode", "address_mode must be \"auto\" when address is set");
        }
        if (isLiteral(service.address()) && ServiceHost.parse(service.address()).isEmpty()) {
            add(
                    null,
                    "address",
                    "address \"" + service.address()
                            + "\" is neither a host name nor an IP address that can be dialled");
        }
        if (service.weights() != null && service.weights().passing() == 0) {
            add(null, "weights", "weights.passing must be at least 1 for Consul to accept it");
        }
        mode(null, service.addressMode());
        port(null, service.portLabel());
    }

    private void check(int index, Service service, Check check) {
        if (check.type() == CheckType.SCRIPT) {
            return;
        }
        if (check.addressMode() != null) {
            mode(index, check.addressMode());
        }
        if (check.portLabel().isEmpty() && service.portLabel().isEmpty()) {
            add(index, "port", "the check needs a port: set port on it or on its service");
        }
        port(index, check.portLabel());
    }

    /** What Consul would refuse of a service's meta. */
    public static List<String> metaProblems(Map<String, String> meta) {
        var known = new TreeMap<String, String>();
        meta.forEach((key, value) -> known.put(masked(key), masked(value)));
        return CatalogLimits.meta(known);
    }

    private void meta(String setting, Map<String, String> meta) {
        metaProblems(meta).forEach(it -> add(null, setting, it));
    }

    private void mode(@Nullable Integer check, AddressMode mode) {
        boolean hasNamespace = group.networks().stream()
                .map(Network::mode)
                .anyMatch(it -> it.equals("bridge") || it.startsWith("cni/"));
        if (mode == AddressMode.DRIVER && task == null) {
            add(
                    check,
                    "address_mode",
                    "address_mode \"driver\" is only for a service inside a task: use \"alloc\" or \"host\"");
        } else if (mode == AddressMode.DRIVER
                && task != null
                && "none".equals(task.config().get("network_mode"))) {
            add(
                    check,
                    "address_mode",
                    "address_mode \"driver\" needs an address, and the task's network_mode is \"none\"");
        } else if ((mode == AddressMode.ALLOC || mode == AddressMode.ALLOC_IPV6) && !hasNamespace) {
            add(
                    check,
                    "address_mode",
                    "address_mode \"" + mode + "\" needs a group network of mode \"bridge\" or \"cni/NAME\"");
        }
    }

    private void port(@Nullable Integer check, String port) {
        if (isLiteral(port) && PortChoice.parse(port) instanceof PortChoice.Labelled && !isDeclared(port)) {
            add(check, "port", "port \"" + port + "\" is neither a label of the network nor a port number");
        }
    }

    private boolean isDeclared(String label) {
        Stream<Task> owners = task == null ? group.tasks().stream() : Stream.of(task);
        return Stream.concat(group.networks().stream(), owners.flatMap(it -> it.resources().networks().stream()))
                .flatMap(network -> network.ports().stream())
                .anyMatch(port -> port.label().equals(label));
    }

    private void add(@Nullable Integer check, String setting, String message) {
        problems.add(new Problem(check, setting, message));
    }

    private static boolean isLiteral(String text) {
        return !text.isEmpty() && !text.contains("${");
    }

    private static String masked(String text) {
        return REFERENCE.matcher(text).replaceAll("x");
    }
}
