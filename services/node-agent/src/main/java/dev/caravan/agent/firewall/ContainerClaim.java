package dev.caravan.agent.firewall;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.feature.HookContext;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.firewall.BridgedContainer.Side;
import dev.caravan.agent.network.FirewallRule;
import dev.caravan.agent.network.Iptables;
import dev.caravan.model.json.Digest;
import dev.caravan.model.net.IpAddress;
import dev.caravan.workload.Registration;
import dev.caravan.workload.address.ServiceHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A container's claim is to the rules of one task that may run on a bridge of Docker's. It lasts through the task's
 * restarts, and removes its rules whenever they no longer fit.
 */
final class ContainerClaim implements TaskHook, FirewallClaim {
    /**
     * A wish is what the rules follow from.
     *
     * @param advertised the ports that services name, by the address that they name with them
     */
    private record Wish(@Nullable BridgedContainer container, Map<IpAddress, Set<Integer>> advertised) {
        static final Wish NONE = new Wish(null, Map.of());

        List<Side> sides() {
            return container == null ? List.of() : container.sides();
        }
    }

    private final FirewallKeeper keeper;
    private final BridgedContainer.Finder finder;
    private final TaskContext task;
    private final boolean mayChange;
    private final String mark;
    private volatile BackgroundThread finding = new BackgroundThread();
    private volatile boolean starting;
    private volatile Optional<BridgedContainer> container = Optional.empty();

    // Only the keeper uses the rest.
    private Wish wish = Wish.NONE;
    private List<Object> wishedFrom = List.of();
    private @Nullable Wish fulfilled;
    private final Set<FirewallRule> standIns = new HashSet<>();

    /** @param mayChange whether the agent has the right to change the firewall */
    ContainerClaim(FirewallKeeper keeper, BridgedContainer.Finder finder, TaskContext task, boolean mayChange) {
        this.keeper = keeper;
        this.finder = finder;
        this.task = task;
        this.mayChange = mayChange;
        mark = task.allocation().id() + "-" + Digest.ofValue(task.task().name()).substring(0, 8);
    }

    /** The look brings back the chains without which Docker starts no container that has ports. */
    @Override
    public void prepare() throws InterruptedException {
        starting = true;
        keeper.add(this);
        keeper.look();
        starting = false;
    }

    @Override
    public void resume() {
        started();
    }

    @Override
    public void started() {
        var run = new RunId(task.allocation().id(), task.task().name(), task.run());
        var thread = new BackgroundThread();
        finding = thread;
        thread.start("firewall-claim", () -> {
            Optional<BridgedContainer> found = Backoff.retry(() -> finder.bridged(run), _ -> {});
            if (mayChange
                    && found.stream().flatMap(it -> it.sides().stream()).anyMatch(it -> !isDockers(it.address()))) {
                keeper.lookForDocker();
            }
            synchronized (thread) {
                if (!Thread.currentThread().isInterrupted()) {
                    container = found;
                    keeper.add(this);
                    keeper.lookSoon();
                }
            }
        });
    }

    @Override
    public void exited() {
        finding.stop();
        container = Optional.empty();
        keeper.lookSoon();
    }

    @Override
    public void close(CloseReason why) {
        finding.stop();
        try {
            if (why == CloseReason.FOR_GOOD) {
                container = Optional.empty();
                keeper.add(this);
                keeper.look();
            }
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        } finally {
            keeper.remove(this);
            task.setChecks(Map.of());
        }
    }

    /** Resolving services is dear, so it is done again only when something that they follow from has changed. */
    @Override
    public void begin() {
        BridgedContainer now = container.orElse(null);
        List<Object> from = List.of(task.job(), task.allocation().taskStates());
        if (!Objects.equals(now, wish.container()) || !from.equals(wishedFrom)) {
            wish = now == null ? Wish.NONE : new Wish(now, advertised(now));
            wishedFrom = from;
        }
        standIns.clear();
    }

    @Override
    public Set<Iptables> families() {
        var families = new HashSet<Iptables>();
        if (mayChange) {
            boolean settled = wish.equals(fulfilled) && !starting;
            keeper.familiesOfDocker().stream()
                    .filter(family ->
                            !settled || wish.sides().stream().anyMatch(it -> Iptables.of(it.address()) == family))
                    .forEach(families::add);
        }
        return families;
    }

    @Override
    public Change changeFrom(View view) {
        DockerRules docker = view.docker().orElse(null);
        if (docker == null) {
            return Change.NONE;
        }
        var wanted = new ArrayList<>(DockerRules.chains(view.rules().family()));
        BridgedContainer bridged = wish.container();
        for (Side side : wish.sides()) {
            if (bridged != null && Iptables.of(side.address()) == view.rules().family()) {
                var rules = new ContainerRules(bridged, side, mark);
                // Docker takes its rules away as soon as the process has exited, and tells of the exit later.
                List<FirewallRule> standing = isAlive(bridged) ? rules.standingIn(docker) : List.of();
                standIns.addAll(standing);
                wanted.addAll(standing);
                wanted.addAll(rules.opening(wish.advertised().getOrDefault(side.address(), Set.of()), docker));
            }
        }
        List<FirewallRule> stale = wish.equals(fulfilled)
                ? List.of()
                : view.rules().rules().stream()
                        .filter(rule -> rule.text().contains(mark) && !wanted.contains(rule))
                        .toList();
        return new Change(stale, view.rules().lacking(wanted));
    }

    @Override
    public void kept(List<FirewallRule> added) {
        boolean isNew = !wish.equals(fulfilled);
        fulfilled = wish;
        BridgedContainer bridged = wish.container();
        if (bridged == null) {
            return;
        }
        if (isNew) {
            wish.advertised().forEach((address, ports) -> tellOfOpening(bridged, address, ports));
        }
        if (added.stream().anyMatch(standIns::contains)) {
            task.emitEvent(
                    FirewallFeature.REPAIRED,
                    "Docker's firewall rules for the container were gone, as after a reload, and the agent has written"
                            + " its own. Containers that Caravan does not run get theirs back when Docker restarts");
        } else if (!isNew && !added.isEmpty()) {
            task.emitEvent(
                    FirewallFeature.REPAIRED, "Firewall rules for the container were gone, and have been put back");
        }
    }

    @Override
    public HookContext context() {
        return task;
    }

    private void tellOfOpening(BridgedContainer bridged, IpAddress address, Set<Integer> ports) {
        String where = ports.contains(0)
                ? address.toString()
                : ports.stream().map(address::withPort).collect(Collectors.joining(", "));
        String obstacle = "";
        if (bridged.internal()) {
            obstacle = "the Docker network " + bridged.network() + " is internal";
        } else if (!mayChange) {
            obstacle = "the agent is not root, so it cannot change the firewall";
        } else if (!isDockers(address)) {
            obstacle = "Docker keeps no iptables rules for it, so the firewall is the operator's to set";
        }
        if (obstacle.isEmpty()) {
            task.emitEvent(
                    "Address Opened",
                    "Other hosts may call " + where + ", if they route the Docker network " + bridged.network()
                            + " through this node");
        } else {
            task.emitEvent(
                    "Address Not Opened",
                    "Other hosts may be unable to call " + where + ": " + obstacle
                            + ". With address_mode \"host\", a service advertises a published port instead");
        }
    }

    /** A node on loopback has no other hosts to open anything to. */
    private Map<IpAddress, Set<Integer>> advertised(BridgedContainer bridged) {
        if (task.allocation().nodeAddress().value().isLoopbackAddress()) {
            return Map.of();
        }
        var advertised = new LinkedHashMap<IpAddress, Set<Integer>>();
        for (Registration service :
                task.workload().taskServices(task.task().name()).services()) {
            Stream.concat(Stream.of(service.endpoint()), service.taggedAddresses().values().stream())
                    .forEach(endpoint -> bridged.sides().stream()
                            .filter(side -> endpoint.host().equals(new ServiceHost.Ip(side.address())))
                            .forEach(side -> advertised
                                    .computeIfAbsent(side.address(), _ -> new TreeSet<>())
                                    .add(endpoint.port())));
        }
        return advertised;
    }

    private boolean isDockers(IpAddress address) {
        return keeper.familiesOfDocker().contains(Iptables.of(address));
    }

    private static boolean isAlive(BridgedContainer bridged) {
        return Files.exists(Path.of("/proc/" + bridged.pid()));
    }
}
