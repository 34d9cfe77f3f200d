package dev.caravan.agent.firewall;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.feature.AllocContext;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.driver.DriverType;
import java.nio.file.Path;
import java.util.Optional;

/** The firewall feature has the keeper look after each group network, and each container on a bridge of Docker's. */
public final class FirewallFeature implements Feature {
    static final String REPAIRED = "Firewall Repaired";

    private final GroupNetworks networks;
    private final BridgedContainer.Finder containers;
    private final boolean mayChange;
    private final FirewallKeeper keeper;
    private final BackgroundThread thread = new BackgroundThread();

    /**
     * Makes the feature, which looks at nothing until it is opened.
     *
     * @param mayChange whether the agent has the right to change the firewall
     * @param note a file in which to remember that Docker uses iptables
     */
    public FirewallFeature(GroupNetworks networks, BridgedContainer.Finder containers, boolean mayChange, Path note) {
        this.networks = networks;
        this.containers = containers;
        this.mayChange = mayChange;
        keeper = new FirewallKeeper(new DockerPresence(note));
    }

    @Override
    public Stage stage() {
        return Stage.FIREWALL;
    }

    @Override
    public void open(FeatureHost host) {
        thread.start("firewall", keeper::run);
    }

    @Override
    public Optional<Hook> forAllocation(AllocContext allocation) {
        return allocation.network().map(_ -> new GroupClaim(keeper, networks, allocation));
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        boolean joinsItsGroup =
                task.network().isPresent() && !task.task().config().containsKey("network_mode");
        return task.task().driver().equals(DriverType.DOCKER.name()) && !joinsItsGroup
                ? Optional.of(new ContainerClaim(keeper, containers, task, mayChange))
                : Optional.empty();
    }

    @Override
    public void close() {
        thread.stop();
    }
}
