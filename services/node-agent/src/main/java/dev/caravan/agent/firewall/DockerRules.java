package dev.caravan.agent.firewall;

import dev.caravan.agent.firewall.BridgedContainer.Published;
import dev.caravan.agent.network.FirewallRule;
import dev.caravan.agent.network.Iptables;
import dev.caravan.agent.network.RuleSet;
import dev.caravan.model.net.IpAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Docker's rules are the part of a rule set that carries the traffic of its bridges, in any engine's layout. */
record DockerRules(RuleSet all, List<FirewallRule> forward, List<FirewallRule> mapped, List<FirewallRule> leaving) {
    static final String CHAIN = "DOCKER";

    static DockerRules in(RuleSet all) {
        var mapped = new ArrayList<>(all.reachedFrom("nat", "PREROUTING"));
        mapped.retainAll(Set.copyOf(all.reachedFrom("nat", "OUTPUT")));
        return new DockerRules(
                all,
                all.reachedFrom("filter", "FORWARD").stream()
                        .filter(rule -> rule.target().equals("ACCEPT"))
                        .toList(),
                mapped,
                all.reachedFrom("nat", "POSTROUTING"));
    }

    /** Docker publishes no port without these, and makes them only when it starts. */
    static List<FirewallRule> chains(Iptables family) {
        return List.of(new FirewallRule(family, "nat", CHAIN), new FirewallRule(family, "filter", CHAIN));
    }

    boolean letsOut(String bridge) {
        return forwards("-i " + bridge);
    }

    boolean letsRepliesIn() {
        return forwards("--ctstate RELATED,ESTABLISHED");
    }

    /** A network in the mode {@code nat-unprotected} has one rule for all ports. */
    boolean letsIn(String bridge, IpAddress address, Published port) {
        return forwards("-d " + FirewallRule.host(address), "-p " + port.protocol(), "--dport " + port.inside())
                || forwards("! -i " + bridge + " -o " + bridge + " -j ACCEPT");
    }

    boolean maps(Published port, IpAddress address) {
        String[] phrases = {
            "-p " + port.protocol(), "--dport " + port.outside(), "--to-destination " + address.withPort(port.inside())
        };
        return mapped.stream().anyMatch(rule -> rule.says(phrases));
    }

    /** The agent's own rules have a comment before their target. */
    boolean masquerades(String bridge) {
        return leaving.stream().anyMatch(rule -> rule.says("! -o " + bridge + " -j"));
    }

    /** From engine 28, packets for a container's own address are dropped before they are routed. */
    boolean dropsEarly(IpAddress address) {
        String[] phrases = {"-d " + FirewallRule.host(address), "-j DROP"};
        return all.rules().stream().anyMatch(rule -> rule.table().equals("raw") && rule.says(phrases));
    }

    private boolean forwards(String... phrases) {
        return forward.stream().anyMatch(rule -> rule.says(phrases));
    }
}
