package dev.caravan.agent.firewall;

import dev.caravan.agent.firewall.BridgedContainer.Published;
import dev.caravan.agent.firewall.BridgedContainer.Side;
import dev.caravan.agent.network.BridgeRules;
import dev.caravan.agent.network.FirewallRule;
import dev.caravan.agent.network.Iptables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Container rules are those that the agent writes for one address of a container on a bridge of Docker's. Some open the
 * ports that its services advertise. The others stand in for Docker's own after a flush, since an engine cannot be asked
 * to write them again. The operator's rules in {@code DOCKER-USER} come before both.
 *
 * @param mark the comment on each rule that is this container's alone, by which it is removed
 */
record ContainerRules(BridgedContainer container, Side side, String mark) {
    private static final String FORWARD = "CARAVAN-FORWARD";
    private static final String IN = "CARAVAN-IN";
    private static final String OUT = "CARAVAN-OUT";

    /** @param ports 0 among them opens the whole address, which is what a service without a port advertises */
    List<FirewallRule> opening(Collection<Integer> ports, DockerRules docker) {
        if (ports.isEmpty() || container.internal()) {
            return List.of();
        }
        List<String> matches = ports.contains(0)
                ? List.of("")
                : ports.stream()
                        .flatMap(port -> Stream.of(match("tcp", port), match("udp", port)))
                        .toList();
        var rules = new ArrayList<>(List.of(shared("filter", DockerRules.CHAIN + " -j " + IN)));
        boolean dropsEarly = docker.dropsEarly(side.address());
        for (String match : matches) {
            rules.add(letIn(match));
            if (dropsEarly) {
                rules.add(own("raw", "PREROUTING -d " + host() + match, "ACCEPT"));
            }
        }
        return rules;
    }

    /** Returns nothing while Docker's own rules are whole. */
    List<FirewallRule> standingIn(DockerRules docker) {
        var rules = new ArrayList<FirewallRule>();
        if (!isForwarded(docker)) {
            rules.addAll(forwarding());
        }
        for (Published port : fromOutside()) {
            if (port.outside() > 0 && !docker.maps(port, side.address())) {
                rules.addAll(BridgeRules.toPorts(family()));
                rules.add(mapping(port));
            }
        }
        if (!side.masquerade().isEmpty() && !container.internal() && !docker.masquerades(container.bridge())) {
            rules.add(own("nat", "POSTROUTING -s %s ! -o %s".formatted(host(), container.bridge()), side.masquerade()));
        }
        return rules;
    }

    private boolean isForwarded(DockerRules docker) {
        if (container.internal()) {
            return !container.neighbours() || docker.letsOut(container.bridge());
        }
        return docker.letsOut(container.bridge())
                && docker.letsRepliesIn()
                && fromOutside().stream().allMatch(port -> docker.letsIn(container.bridge(), side.address(), port));
    }

    private List<FirewallRule> forwarding() {
        String bridge = container.bridge();
        var rules = new ArrayList<FirewallRule>();
        Stream.of("DOCKER-USER", IN, OUT).forEach(chain -> rules.add(shared("filter", FORWARD + " -j " + chain)));
        // Docker's networks stay closed to each other.
        Stream.of("docker0", "br-+").forEach(any -> rules.add(shared("filter", OUT + " -o " + any + " -j RETURN")));
        rules.add(own("filter", OUT + " -o " + bridge, "RETURN"));
        if (container.neighbours()) {
            rules.add(own("filter", "%s -s %s -i %s -o %3$s".formatted(IN, host(), bridge), "ACCEPT"));
            rules.add(own("filter", "%s -d %s -i %s -o %3$s".formatted(IN, host(), bridge), "ACCEPT"));
        }
        if (!container.internal()) {
            String known = "-m conntrack --ctstate RELATED,ESTABLISHED";
            rules.add(own("filter", "%s -d %s -o %s %s".formatted(IN, host(), bridge, known), "ACCEPT"));
            rules.add(own("filter", "%s -s %s -i %s %s".formatted(IN, host(), bridge, known), "ACCEPT"));
            for (Published port : fromOutside()) {
                String mapped = port.outside() > 0 ? " -m conntrack --ctstate DNAT" : "";
                rules.add(letIn(match(port.protocol(), port.inside()) + mapped));
            }
            rules.add(own("filter", "%s -s %s -i %s".formatted(OUT, host(), bridge), "ACCEPT"));
        }
        rules.add(shared("filter", "FORWARD -j " + FORWARD));
        return rules;
    }

    /** Docker's own proxy carries the ports on these addresses, and needs no rule for it. */
    private List<Published> fromOutside() {
        return side.ports().stream()
                .filter(port -> !port.host().value().isLoopbackAddress()
                        && !port.host().value().isLinkLocalAddress())
                .toList();
    }

    private FirewallRule mapping(Published port) {
        String loopback = family() == Iptables.V4 ? "127.0.0.0/8" : "::1/128";
        String to =
                port.host().value().isAnyLocalAddress() ? "! -d " + loopback : "-d " + FirewallRule.host(port.host());
        return own(
                "nat",
                "%s %s ! -i %s%s"
                        .formatted(BridgeRules.PORTS, to, container.bridge(), match(port.protocol(), port.outside())),
                "DNAT --to-destination " + side.address().withPort(port.inside()));
    }

    private FirewallRule letIn(String match) {
        return own("filter", "%s -d %s ! -i %s -o %3$s".formatted(IN, host(), container.bridge()) + match, "ACCEPT");
    }

    private static String match(String protocol, int port) {
        return " -p " + protocol + " -m " + protocol + " --dport " + port;
    }

    private FirewallRule own(String table, String match, String target) {
        return shared(table, match + " -m comment --comment " + mark + " -j " + target);
    }

    private FirewallRule shared(String table, String text) {
        return new FirewallRule(family(), table, text);
    }

    private String host() {
        return FirewallRule.host(side.address());
    }

    private Iptables family() {
        return Iptables.of(side.address());
    }
}
