package dev.caravan.agent.network;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Bridge rules are the firewall's text: a few rules that all groups share, and a chain for each group that has ports.
 */
final class BridgeRules {
    /** @param text from the chain's name on */
    record Shared(String table, String text) {
        String check() {
            return "-C " + text;
        }

        /** A filter must come before any rule that drops or accepts everything. */
        String add() {
            return (table.equals("filter") ? "-I " : "-A ") + text;
        }
    }

    /** The chain of the nat table that leads to the groups' chains. All agents of a machine share it. */
    static final String PORTS = "CARAVAN-PORTS";

    private static final int LONGEST_CHAIN_NAME = 28;

    private BridgeRules() {}

    static List<Shared> shared(String bridge, IpRange subnet) {
        var rules = new ArrayList<>(List.of(
                // Docker sets FORWARD to drop.
                new Shared("filter", "FORWARD -o %s -d %s -j ACCEPT".formatted(bridge, subnet)),
                new Shared("filter", "FORWARD -i %s -s %s -j ACCEPT".formatted(bridge, subnet)),
                new Shared("nat", "PREROUTING -m addrtype --dst-type LOCAL -j " + PORTS),
                new Shared("nat", "OUTPUT -m addrtype --dst-type LOCAL -j " + PORTS),
                // The bridge plugin's own rule for each address cannot be removed once the namespace has gone.
                new Shared("nat", "POSTROUTING -s %s ! -o %s -j MASQUERADE".formatted(subnet, bridge)),
                // Else a group that dials a mapped port would get its answer straight from an address it never dialled.
                new Shared(
                        "nat",
                        "POSTROUTING -s %s -o %s -m conntrack --ctstate DNAT -j MASQUERADE"
                                .formatted(subnet, bridge))));
        if (!subnet.isIpv6()) {
            rules.add(new Shared("nat", "POSTROUTING -s 127.0.0.0/8 -o %s -j MASQUERADE".formatted(bridge)));
            // A port on loopback needs route_localnet, which by itself would open the node's loopback to the groups.
            rules.add(new Shared(
                    "filter",
                    "INPUT -i %s -d 127.0.0.0/8 -m conntrack ! --ctstate RELATED,ESTABLISHED,DNAT -j DROP"
                            .formatted(bridge)));
        }
        return rules;
    }

    /** The newest group comes first, so what a vanished agent left cannot take a port from it. */
    static List<String> map(AllocId allocation, List<AllocatedPort> ports, IpAddress group) {
        String chain = chain(allocation);
        var commands = new ArrayList<>(List.of(empty(chain)));
        for (AllocatedPort port : ports) {
            String host = port.hostIp().value().isAnyLocalAddress() ? "" : " -d " + port.hostIp();
            for (String protocol : List.of("tcp", "udp")) {
                commands.add("-A %s%s -p %s --dport %s -j DNAT --to-destination %s"
                        .formatted(chain, host, protocol, port.value(), group.withPort(port.inside())));
            }
        }
        commands.add("-I " + jump(allocation));
        return commands;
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
