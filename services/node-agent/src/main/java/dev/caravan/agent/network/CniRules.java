package dev.caravan.agent.network;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * This class finds the firewall rules that CNI's standard plugins wrote for one group. A plugin cannot be asked to write
 * them again, so they are kept as text. Put back as they were, they are also removed by their plugin as usual.
 */
final class CniRules {
    /** The plugins name a group's own chains by a hash. */
    private static final Pattern CHAIN_OF_A_GROUP = Pattern.compile("CNI-(\\w+-)?\\p{XDigit}{12,}");

    /** The firewall plugin leaves this chain to the operator. */
    private static final String OPERATORS = "CNI-ADMIN";

    private static final String FORWARD = "CNI-FORWARD";
    private static final String MAPPED = " -m conntrack --ctstate DNAT -j ACCEPT";

    private CniRules() {}

    /** Returns the group's own rules with those that all groups share, or nothing if it has none of its own. */
    static List<FirewallRule> of(RuleSet all, AllocId allocation, IpAddress address) {
        List<FirewallRule> ofPlugins = all.rules().stream()
                .filter(rule -> !rule.isChain() && !rule.chain().equals(OPERATORS))
                .filter(rule -> rule.chain().startsWith("CNI-") || rule.target().startsWith("CNI-"))
                .toList();
        String host = FirewallRule.host(address);
        Predicate<FirewallRule> own = rule ->
                rule.text().contains(allocation.value()) || (rule.table().equals("filter") && rule.says(host));
        Set<String> ownChains =
                ofPlugins.stream().filter(own).map(FirewallRule::target).collect(Collectors.toSet());
        return ownChains.isEmpty()
                ? List.of()
                : ofPlugins.stream()
                        .filter(rule -> isOfAGroup(rule.chain())
                                ? ownChains.contains(rule.chain())
                                : own.test(rule) || isShared(rule))
                        .toList();
    }

    /**
     * The firewall plugin lets only replies in. Where Docker has set FORWARD to drop, a port of the portmap plugin would
     * answer the node's own check and no other host. This rule lets it through, after the operator's chain.
     */
    static Optional<FirewallRule> forMappedPorts(List<FirewallRule> own, IpAddress address) {
        boolean mapped = own.stream().anyMatch(rule -> rule.target().equals("DNAT"));
        boolean filtered = own.stream().anyMatch(rule -> rule.chain().equals(FORWARD));
        String text = FORWARD + " -d " + FirewallRule.host(address) + MAPPED;
        return Optional.of(new FirewallRule(Iptables.of(address), "filter", text))
                .filter(_ -> mapped && filtered);
    }

    /** No plugin removes such a rule. */
    static boolean isForMappedPorts(FirewallRule rule) {
        return rule.chain().equals(FORWARD) && rule.text().endsWith(MAPPED);
    }

    private static boolean isShared(FirewallRule rule) {
        return !isOfAGroup(rule.target()) && !rule.says("-s") && !rule.says("-d");
    }

    private static boolean isOfAGroup(String chain) {
        return CHAIN_OF_A_GROUP.matcher(chain).matches();
    }
}
