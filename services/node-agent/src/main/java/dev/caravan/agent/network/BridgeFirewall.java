package dev.caravan.agent.network;

import dev.caravan.agent.network.Iptables.Batch;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The bridge firewall lets the bridge's groups out, and maps their ports in.
 *
 * <p>A group costs one run of iptables-restore for each family. CNI's portmap and firewall plugins run iptables dozens of
 * times for each. That one run also checks the shared rules, so they return after someone has flushed the firewall.
 */
final class BridgeFirewall {

    private final NetworkSettings settings;

    BridgeFirewall(NetworkSettings settings) {
        this.settings = settings;
    }

    /** The group must not be admitted already. A port is mapped only to an address of its own family. */
    void admit(AllocId allocation, List<AllocatedPort> ports, NetworkStatus group)
            throws IOException, InterruptedException {
        for (IpRange subnet : settings.bridgeSubnets()) {
            Iptables iptables = Iptables.of(subnet);
            IpAddress address = iptables.addressOf(group);
            List<AllocatedPort> own = portsOf(iptables, ports);
            apply(
                    iptables,
                    BridgeRules.shared(settings.bridgeName(), subnet),
                    address == null || own.isEmpty() ? List.of() : BridgeRules.map(allocation, own, address));
            if (iptables == Iptables.V4 && own.stream().anyMatch(BridgeFirewall::isOnLoopback)) {
                Files.writeString(Path.of("/proc/sys/net/ipv4/conf", settings.bridgeName(), "route_localnet"), "1");
            }
        }
        UdpFlows.forget(ports);
    }

    /** Returns every rule that an admitted group depends on. */
    List<FirewallRule> rulesOf(AllocId allocation, List<AllocatedPort> ports, NetworkStatus group) {
        var rules = new ArrayList<FirewallRule>();
        for (IpRange subnet : settings.bridgeSubnets()) {
            Iptables family = Iptables.of(subnet);
            IpAddress address = family.addressOf(group);
            rules.addAll(BridgeRules.shared(settings.bridgeName(), subnet));
            if (address != null) {
                rules.addAll(BridgeRules.mapping(allocation, portsOf(family, ports), address));
            }
        }
        return rules;
    }

    /** Also for a group that was admitted only in part, or not at all. */
    void release(AllocId allocation, List<AllocatedPort> ports) throws IOException, InterruptedException {
        for (Iptables iptables : Iptables.values()) {
            if (!portsOf(iptables, ports).isEmpty()
                    && !iptables.accepts(new Batch("nat", BridgeRules.unmap(allocation)))) {
                iptables.apply(new Batch("nat", BridgeRules.discard(allocation)));
            }
        }
        UdpFlows.forget(ports);
    }

    private void apply(Iptables iptables, List<FirewallRule> shared, List<String> mapping)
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

    private synchronized void addMissing(Iptables iptables, List<FirewallRule> shared)
            throws IOException, InterruptedException {
        // Refused if it exists. Any other cause also fails the rules that lead to it.
        var _ = iptables.accepts(Batch.of("nat", "-N " + BridgeRules.PORTS));
        for (FirewallRule rule : shared) {
            if (!iptables.accepts(Batch.of(rule.table(), rule.check()))) {
                iptables.apply(Batch.of(rule.table(), rule.add()));
            }
        }
    }

    private static Stream<String> checks(List<FirewallRule> shared, String table) {
        return shared.stream().filter(rule -> rule.table().equals(table)).map(FirewallRule::check);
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
