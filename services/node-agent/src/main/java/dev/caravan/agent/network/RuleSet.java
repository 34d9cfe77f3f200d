package dev.caravan.agent.network;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A rule set is the firewall of one family of addresses at one moment, with its chains and rules in their order. */
public record RuleSet(Iptables family, Set<FirewallRule> rules) {
    private static final Pattern QUOTED_WORD = Pattern.compile("--comment \"([\\w-]+)\"");

    /** Reads the output of iptables-save. Comments lose their quotes where the program's versions disagree on them. */
    public static RuleSet parse(Iptables family, String saved) {
        var rules = new LinkedHashSet<FirewallRule>();
        String table = "";
        for (String line : saved.lines().toList()) {
            if (line.startsWith("*")) {
                table = line.substring(1);
            } else if (line.startsWith(":")) {
                rules.add(new FirewallRule(family, table, line.substring(1).split(" ", 2)[0]));
            } else if (line.startsWith("-A ")) {
                String text = line.substring("-A ".length()).strip();
                rules.add(new FirewallRule(
                        family, table, QUOTED_WORD.matcher(text).replaceFirst("--comment $1")));
            }
        }
        return new RuleSet(family, rules);
    }

    public boolean has(String table, String text) {
        return rules.contains(new FirewallRule(family, table, text));
    }

    /** Returns what must be added, in order, for all of these rules to be there. */
    public List<FirewallRule> lacking(List<FirewallRule> wanted) {
        return wanted.stream()
                .filter(rule -> rule.family() == family && !rules.contains(rule))
                .flatMap(FirewallRule::withChains)
                .filter(rule -> !rules.contains(rule))
                .distinct()
                .toList();
    }

    /** Returns the rules that a packet can meet from this chain on, but for those in Caravan's own chains. */
    public List<FirewallRule> reachedFrom(String table, String chain) {
        Map<String, List<FirewallRule>> byChain = rules.stream()
                .filter(rule -> rule.table().equals(table)
                        && !rule.isChain()
                        && !rule.text().startsWith("CARAVAN-"))
                .collect(Collectors.groupingBy(FirewallRule::chain, HashMap::new, Collectors.toList()));
        var reached = new ArrayList<FirewallRule>();
        for (var next = new ArrayDeque<>(List.of(chain)); !next.isEmpty(); ) {
            List<FirewallRule> inChain = Objects.requireNonNullElse(byChain.remove(next.remove()), List.of());
            reached.addAll(inChain);
            inChain.forEach(rule -> next.add(rule.target()));
        }
        return reached;
    }
}
