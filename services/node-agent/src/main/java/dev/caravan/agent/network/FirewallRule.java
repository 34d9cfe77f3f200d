package dev.caravan.agent.network;

import dev.caravan.model.net.IpAddress;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A firewall rule is one line of iptables-save, spelled as that program spells it, so that rules can be compared.
 *
 * @param text from the chain's name on. The name alone stands for the chain itself
 */
public record FirewallRule(Iptables family, String table, String text) {
    /** In these chains a rule must come before any that drops everything, or that a port's earlier owner left. */
    private static final Set<String> NEWEST_FIRST = Set.of("INPUT", "FORWARD", "DOCKER", BridgeRules.PORTS);

    private static final List<String> OWN_CHAINS = List.of("CARAVAN-", "CNI-", "DOCKER");

    /** Spells an address as a source or destination. */
    public static String host(IpAddress address) {
        return address + (address.isIpv6() ? "/128" : "/32");
    }

    public String chain() {
        return text.split(" ", 2)[0];
    }

    /** Empty for a rule that only counts, and for a chain. */
    public String target() {
        int jump = text.lastIndexOf(" -j ");
        return jump < 0 ? "" : text.substring(jump + " -j ".length()).split(" ", 2)[0];
    }

    /** Whether the rule has each of these runs of words, and not negated. */
    public boolean says(String... phrases) {
        String words = text + " ";
        return Stream.of(phrases).allMatch(it -> words.contains(" " + it + " ") && !words.contains("! " + it + " "));
    }

    /** The chains that must be made before the rule can be added, and then the rule. */
    public Stream<FirewallRule> withChains() {
        Stream<FirewallRule> chains = Stream.of(chain(), target())
                .filter(name -> OWN_CHAINS.stream().anyMatch(name::startsWith))
                .map(name -> new FirewallRule(family, table, name));
        return Stream.concat(chains, Stream.of(this));
    }

    public boolean isChain() {
        return !text.contains(" ");
    }

    public String add() {
        if (isChain()) {
            return "-N " + text;
        }
        boolean exception = chain().startsWith("CARAVAN-") && target().equals("RETURN");
        return (exception || table.equals("raw") || NEWEST_FIRST.contains(chain()) ? "-I " : "-A ") + text;
    }

    public String check() {
        return "-C " + text;
    }

    public String delete() {
        return "-D " + text;
    }
}
