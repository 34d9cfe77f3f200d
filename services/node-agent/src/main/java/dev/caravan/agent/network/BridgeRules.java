package dev.caravan.agent.network;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Bridge rules are the firewall's text: a few rules that all groups share, and a chain for each group that has ports.
 */
public final class BridgeRules {
    /** The chain of the nat table that leads to the groups' chains. All agents of a machine share it. */
    public static final String PORTS = "CARAVAN-PORTS";

    private static final int LONGEST_CHAIN_NAME = 28;

    private BridgeRules() {}

    /** These rules lead to {@link #PORTS}. */
    public static List<FirewallRule> toPorts(Iptables family) {
        return Stream.of("PREROUTING", "OUTPUT")
                .map(chain -> new FirewallRule(family, "nat", chain + " -m addrtype --dst-type LOCAL -j " + PORTS))
                .toList();
    }

    static List<FirewallRule> shared(String bridge, IpRange subnet) {
        Iptables family = Iptables.of(subnet);
        var rules = new ArrayList<>(toPorts(family));
        BiConsumer<String, String> add =
                (table, text) -> rules.add(new FirewallRule(family, table, text.formatted(subnet, bridge)));
        // Docker sets FORWARD to drop.
        add.accept("filter", "FORWARD -d %s -o %s -j ACCEPT");
        add.accept("filter", "FORWARD -s %s -i %s -j ACCEPT");
        // The bridge plugin's own rule for each address cannot be removed once the namespace has gone.
        add.accept("nat", "POSTROUTING -s %s ! -o %s -j MASQUERADE");
        // Else a group that dials a mapped port would get its answer straight from an address it never dialled.
        add.accept("nat", "POSTROUTING -s %s -o %s -m conntrack --ctstate DNAT -j MASQUERADE");
        if (!subnet.isIpv6()) {
            add.accept("nat", "POSTROUTING -s 127.0.0.0/8 -o %2$s -j MASQUERADE");
            // A port on loopback needs route_localnet, which by itself would open the node's loopback to the groups.
            add.accept(
                    "filter", "INPUT -d 127.0.0.0/8 -i %2$s -m conntrack ! --ctstate RELATED,ESTABLISHED,DNAT -j DROP");
        }
        return rules;
    }

    /** Returns the rules that lead the ports to the group. There are none for a group without ports. */
    static List<FirewallRule> mapping(AllocId allocation, List<AllocatedPort> ports, IpAddress group) {
        var texts = new ArrayList<String>();
        for (AllocatedPort port : ports) {
            String host = port.hostIp().value().isAnyLocalAddress() ? "" : " -d " + FirewallRule.host(port.hostIp());
            for (String protocol : List.of("tcp", "udp")) {
                texts.add("%s%s -p %s -m %3$s --dport %4$s -j DNAT --to-destination %5$s"
                        .formatted(chain(allocation), host, protocol, port.value(), group.withPort(port.inside())));
            }
        }
        if (!ports.isEmpty()) {
            texts.add(jump(allocation));
        }
        return texts.stream()
                .map(text -> new FirewallRule(Iptables.of(group), "nat", text))
                .toList();
    }

    /** The newest group comes first, so what a vanished agent left cannot take a port from it. */
    static List<String> map(AllocId allocation, List<AllocatedPort> ports, IpAddress group) {
        return Stream.concat(
                        Stream.of(empty(chain(allocation))),
                        mapping(allocation, ports, group).stream().map(FirewallRule::add))
                .toList();
    }

    /** Refused unless the group is mapped. */
    static List<String> unmap(AllocId allocation) {
        return List.of("-D " + jump(allocation), "-F " + chain(allocation), "-X " + chain(allocation));
    }

    /** Removes the group's chain, if there is one. Refused while anything leads to it. */
    static List<String> discard(AllocId allocation) {
        return List.of(empty(chain(allocation)), "-X " + chain(allocation));
    }

    private static String jump(AllocId allocation) {
        return "%s -m comment --comment %s -j %s".formatted(PORTS, allocation, chain(allocation));
    }

    /** Makes the chain, or empties it. */
    private static String empty(String chain) {
        return ":" + chain + " - [0:0]";
    }

    private static String chain(AllocId allocation) {
        return ("CARAVAN-" + Digest.ofValue(allocation)).substring(0, LONGEST_CHAIN_NAME);
    }
}
