package dev.caravan.agent.firewall;

import dev.caravan.agent.feature.AllocContext;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.HookContext;
import dev.caravan.agent.network.FirewallRule;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.agent.network.Iptables;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A group's claim is to the rules of its own network: those of the bridge, or those that its CNI plugins wrote. */
final class GroupClaim implements Hook, FirewallClaim {
    private final FirewallKeeper keeper;
    private final GroupNetworks networks;
    private final AllocContext context;
    private volatile List<FirewallRule> rules = List.of();
    private boolean closed;

    GroupClaim(FirewallKeeper keeper, GroupNetworks networks, AllocContext context) {
        this.keeper = keeper;
        this.networks = networks;
        this.context = context;
    }

    @Override
    public void prepare() throws IOException, InterruptedException {
        rules = networks.rulesOf(context.allocation().id());
        synchronized (this) {
            if (!closed) {
                keeper.add(this);
            }
        }
    }

    @Override
    public void resume() throws IOException, InterruptedException {
        prepare();
    }

    /** The rules go with the network, which is removed after this. */
    @Override
    public synchronized void close(CloseReason why) {
        closed = true;
        keeper.remove(this);
    }

    @Override
    public Set<Iptables> families() {
        return rules.stream().map(FirewallRule::family).collect(Collectors.toSet());
    }

    @Override
    public Change changeFrom(View view) {
        return new Change(List.of(), view.rules().lacking(rules));
    }

    @Override
    public void kept(List<FirewallRule> added) {
        if (!added.isEmpty()) {
            context.emitEvent(
                    FirewallFeature.REPAIRED,
                    "Firewall rules of the group's network were gone, as after a reload, and have been put back");
        }
    }

    @Override
    public HookContext context() {
        return context;
    }
}
