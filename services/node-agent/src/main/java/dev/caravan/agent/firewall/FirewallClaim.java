package dev.caravan.agent.firewall;

import dev.caravan.agent.feature.HookContext;
import dev.caravan.agent.network.FirewallRule;
import dev.caravan.agent.network.Iptables;
import dev.caravan.agent.network.RuleSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A firewall claim is what one group or one container needs of the firewall. The keeper calls it under its lock. */
interface FirewallClaim {
    /**
     * A view is one family's rules as a look found them.
     *
     * @param docker nothing if Docker keeps no rules with iptables for this family
     */
    record View(RuleSet rules, Optional<DockerRules> docker) {}

    /** A change is what makes one family's rules suit a claim. */
    record Change(List<FirewallRule> removed, List<FirewallRule> added) {
        static final Change NONE = new Change(List.of(), List.of());

        boolean isEmpty() {
            return removed.isEmpty() && added.isEmpty();
        }
    }

    /** A look begins. What the claim wants must stay the same until it is over. */
    default void begin() {}

    Set<Iptables> families();

    Change changeFrom(View view);

    /** The look is over, and all is as the claim wants it. These rules were added for it. */
    void kept(List<FirewallRule> added);

    /** The claim's context is told of its failures. */
    HookContext context();
}
