package dev.caravan.agent.network;

import dev.caravan.agent.network.Iptables.Batch;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The bridge firewall lets the bridge's groups out, and maps their ports in.
 *
 * <p>A group costs one run of iptables-restore for each family. CNI's portmap and firewall plugins run iptables dozens of
 * times for each. That one run also checks the shared rules, so they return after someone has flushed the firewall.
 */
final class BridgeFirewall {
    private static final System.Logger LOG = System.getLogger(BridgeFirewall.class.getName());

    private final NetworkSettings settings;

    BridgeFirewall(NetworkSettings settings) {
        this.settings = settings;
    }

    /** The group must not be admitted already. A port is mapped only to an address of its own family. */
    void admit(AllocId allocation, List<AllocatedPort> ports, NetworkStatus group)
            throws IOException, InterruptedException {
        for (IpRange subnet : settings.bridgeSubnets()) {
            Iptables iptables = Iptables.of(subnet);
            IpAddress address = iptables == Iptables.V6 ? group.addressIpv6() : group.address();
            List<AllocatedPort> own = portsOf(iptables, ports);
            apply(
                    iptables,
                    BridgeRules.shared(settings.bridgeName(), subnet),
                    address == null || own.isEmpty() ? List.of() : BridgeRules.map(allocation, own, address));
            if (iptables == Iptables.V4 && own.stream().anyMatch(BridgeFirewall::isOnLoopback)) {
                Files.writeString(Path.of("/proc/sys/net/ipv4/conf", settings.bridgeName(), "route_localnet"), "1");
            }
        }
        forgetFlows(allocation, ports);
    }

    /** Also for a group that was admitted only in part, or not at all. */
    void release(AllocId allocation, List<AllocatedPort> ports) throws IOException, InterruptedException {
        for (Iptables iptables : Iptables.values()) {
            if (!portsOf(iptables, ports).isEmpty()
                    && !iptables.accepts(new Batch("nat", BridgeRules.unmap(allocation)))) {
                iptables.apply(new Batch("nat", BridgeRules.discard(allocation)));
            }
        }
        forgetFlows(allocation, ports);
    }

    private void apply(Iptables iptables, List<BridgeRules.Shared> shared, List<String> mapping)
            throws IOException, InterruptedException {
        // The mapping is in the last batch, so a failure anywhere leaves none of it.
        Batch filter = new Batch("filter", checks(shared, "filter").toList());
        Batch nat = new Batch(
                "nat", Stream.concat(checks(shared, "nat"), mapping.stream()).toList());
        if (!iptables.accepts(filter, nat)) {
            addMissing(iptables, shared);
            iptables.apply(filter, nat);
        }
    }

    private synchronized void addMissing(Iptables iptables, List<BridgeRules.Shared> shared)
            throws IOException, InterruptedException {
        // Refused if it exists. Any other cause also fails the rules that lead to it.
        var _ = iptables.accepts(Batch.of("nat", "-N " + BridgeRules.PORTS));
        for (BridgeRules.Shared rule : shared) {
            if (!iptables.accepts(Batch.of(rule.table(), rule.check()))) {
                iptables.apply(Batch.of(rule.table(), rule.add()));
            }
        }
    }

    /** A kernel that cannot do this still carries TCP and new UDP flows, so the group may run. */
    private static void forgetFlows(AllocId allocation, List<AllocatedPort> ports) {
        try {
            if (!ports.isEmpty()) {
                UdpFlows.forget(ports);
            }
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "UDP flows to the ports of allocation {0} keep their old destination: {1}",
                    allocation,
                    e.getMessage());
        }
    }

    private static Stream<String> checks(List<BridgeRules.Shared> shared, String table) {
        return shared.stream().filter(rule -> rule.table().equals(table)).map(BridgeRules.Shared::check);
    }

    private static List<AllocatedPort> portsOf(Iptables family, List<AllocatedPort> ports) {
        return ports.stream()
                .filter(port -> Iptables.of(port.hostIp()) == family)
                .toList();
    }

    private static boolean isOnLoopback(AllocatedPort port) {
        return port.hostIp().value().isLoopbackAddress()
                || port.hostIp().value().isAnyLocalAddress();
    }
}
