package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** These rules validate a group's networks, and the older ones in its tasks' resources. */
final class NetworkRules extends BlockRules {
    static final int MAX_PORTS = 1_000;

    private record Binding(String hostNetwork, int port) {}

    private final TaskGroup group;
    private final Map<Binding, Port> taken = new HashMap<>();

    NetworkRules(TaskGroup group, JobFindings findings) {
        super(findings);
        this.group = group;
    }

    /** Returns false if there are too many ports for the other rules to look labels up in. */
    boolean check() {
        int ports = networks(group.networks(), true);
        for (Task task : group.tasks()) {
            ports += networks(task.resources().networks(), false);
        }
        require(ports <= MAX_PORTS, group, "Networks", "a group may have at most " + MAX_PORTS + " ports");
        return ports <= MAX_PORTS;
    }

    private int networks(List<Network> networks, boolean ofGroup) {
        var ports = new ArrayList<Port>();
        for (Network network : networks) {
            mode(network, ofGroup);
            for (Port port : network.reservedPorts()) {
                reserve(port);
            }
            ports.addAll(network.reservedPorts());
            ports.addAll(network.dynamicPorts());
        }
        for (Port port : ports) {
            name(port.label(), WholeJobRules.LONGEST_NAME, port, "Label");
        }
        distinct(ports, Port::label, "Label", "port label");
        return ports.size();
    }

    private void mode(Network network, boolean ofGroup) {
        String mode = network.mode();
        boolean cni = mode.startsWith("cni/") && mode.length() > "cni/".length();
        if (!cni && !List.of("", "host", "bridge", "none").contains(mode)) {
            findings.problem(network, "Mode", "must be host, bridge, none or cni/NAME, not " + Phrases.quote(mode));
        }
        if (ofGroup && !network.hostname().isEmpty() && !cni && !mode.equals("bridge")) {
            findings.warning(network, "Hostname", "is ignored unless the network's mode is bridge or cni/NAME");
        }
    }

    private void reserve(Port port) {
        require(port.value() > 0, port, "Value", "a static port needs a number");
        Port holder = taken.putIfAbsent(new Binding(port.hostNetwork(), port.value()), port);
        if (holder != null && !port.ignoreCollision()) {
            findings.problem(
                    port,
                    "Value",
                    "static port " + port.value() + " is already taken by port " + Phrases.quote(holder.label()));
        }
    }
}
