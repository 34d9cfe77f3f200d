package dev.caravan.agent.network;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.platform.Platform;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Dns;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This class makes, finds again and removes the networks of groups. Each has a file of its own, written before it is
 * made.
 */
public final class GroupNetworks {
    /**
     * What a group asks for, interpolated.
     *
     * @param inContainer whether a container must hold the namespace
     */
    public record Request(
            AllocId allocation,
            String mode,
            String hostname,
            Map<String, String> arguments,
            List<AllocatedPort> ports,
            boolean inContainer) {}

    /**
     * A network that is up.
     *
     * @param dns the name servers that the plugins gave, if any
     * @param loss completes if the namespace's holder dies
     */
    public record Joined(
            GroupNetwork network,
            NetworkStatus status,
            @Nullable Dns dns,
            CompletableFuture<?> loss) {}

    /**
     * This is all that a new agent must know of a network.
     *
     * @param result a JSON null until the network is whole
     * @param pluginRules the firewall rules that the plugins wrote, and the one that the agent adds to them
     */
    @Format("group-network")
    private record Saved(
            CniPlugins.Attachment attachment,
            boolean onBridge,
            String hostname,
            boolean inContainer,
            JsonNode result,
            @Since(2) List<FirewallRule> pluginRules) {
        Saved with(List<FirewallRule> rules) {
            return new Saved(attachment, onBridge, hostname, inContainer, result, rules);
        }

        List<FirewallRule> addedRules() {
            return pluginRules.stream().filter(CniRules::isForMappedPorts).toList();
        }

        Saved with(JsonNode answer) {
            return new Saved(
                    attachment,
                    onBridge,
                    hostname,
                    inContainer,
                    answer.isObject() ? answer : Json.MAPPER.createObjectNode(),
                    pluginRules);
        }
    }

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    private static final System.Logger LOG = System.getLogger(GroupNetworks.class.getName());
    /** Plugins that make iptables' shared chains at the same moment can trip over each other. */
    private static final int TRIES = 3;

    private final Platform platform;
    private final NamespaceHolders holders;
    private final NetworkSettings settings;
    private final CniNetworks networks;
    private final CniPlugins plugins;
    private final BridgeFirewall firewall;
    private final Path folder;
    private final Semaphore atOnce = new Semaphore(4, true);

    public GroupNetworks(Platform platform, NamespaceHolders holders, NetworkSettings settings, Path folder)
            throws IOException {
        this.platform = platform;
        this.holders = holders;
        this.settings = settings;
        this.folder = Disk.folder(folder, 0700);
        networks = new CniNetworks(settings);
        plugins = new CniPlugins(settings.pluginFolders());
        firewall = new BridgeFirewall(settings);
    }

    /** The modes besides {@code host} that groups can use here. */
    public List<String> modes() {
        return !platform.canMakeNetworks()
                ? List.of()
                : networks.all().entrySet().stream()
                        .filter(each -> plugins.canRun(each.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    /** The network that an earlier agent made, if it is whole. It waits while that cannot be known, and says why. */
    public Optional<Joined> find(AllocId allocation, Consumer<String> progress)
            throws IOException, InterruptedException {
        Optional<Saved> saved = load(allocation).filter(it -> it.result().isObject());
        return saved.isEmpty()
                ? Optional.empty()
                : Backoff.retry(
                                () -> namespace(saved.get()),
                                why -> progress.accept("Waiting to learn what became of the group's network. " + why))
                        .map(place -> joined(saved.get(), place));
    }

    /** Removes what is left of an earlier attempt first. */
    public Joined make(Request request, Consumer<String> progress) throws IOException, InterruptedException {
        JsonNode network = networks.all().get(request.mode());
        if (network == null || !platform.canMakeNetworks()) {
            throw new IOException(
                    network == null
                            ? "no file in " + settings.configFolder() + " defines the network " + request.mode()
                            : "the agent must run as root to make a network of mode " + request.mode());
        }
        Saved begun = begun(request, network);
        for (int tries = 1; ; tries++) {
            remove(request.allocation());
            save(begun);
            NamespaceHolders.Holder place = makeNamespace(request, progress);
            atOnce.acquire();
            try {
                Saved saved = begun.with(plugins.add(begun.attachment(), place.namespace()));
                if (saved.onBridge()) {
                    firewall.admit(request.allocation(), request.ports(), CniResult.status(saved.result()));
                } else {
                    saved = saved.with(pluginRules(saved));
                }
                save(saved);
                for (FirewallRule rule : saved.addedRules()) {
                    if (!rule.family().holds(List.of(rule))) {
                        rule.family().change(List.of(), List.of(rule));
                    }
                }
                return joined(saved, place);
            } catch (IOException e) {
                if (tries == TRIES) {
                    throw e;
                }
            } finally {
                atOnce.release();
            }
        }
    }

    /** Returns the firewall rules that a network which is up depends on. */
    public List<FirewallRule> rulesOf(AllocId allocation) throws IOException, InterruptedException {
        Saved saved = load(allocation).orElse(null);
        if (saved == null) {
            return List.of();
        }
        if (saved.onBridge()) {
            return firewall.rulesOf(allocation, saved.attachment().ports(), CniResult.status(saved.result()));
        }
        if (saved.pluginRules().isEmpty()) {
            // An agent of format 1 kept none.
            saved = saved.with(pluginRules(saved));
            save(saved);
        }
        return saved.pluginRules();
    }

    /**
     * Writes a damaged file anew from what the allocation knows, so that its network is found and removed like any other.
     *
     * @param status null if the network was never whole
     * @return whether the file was damaged
     */
    public boolean repair(Request request, @Nullable NetworkStatus status) throws IOException {
        if (!Stored.read(file(request.allocation()), Saved.class).damaged()) {
            return false;
        }
        // A network that is no longer defined has no plugins to call.
        JsonNode network = networks.all().getOrDefault(request.mode(), Json.MAPPER.createObjectNode());
        Saved begun = begun(request, network);
        save(
                status == null
                        ? begun
                        : begun.with(
                                CniResult.of(status, network.path("cniVersion").asText())));
        return true;
    }

    /** Does nothing for an allocation that has no network. */
    public void remove(AllocId allocation) throws IOException, InterruptedException {
        Stored<Saved> stored = Stored.read(file(allocation), Saved.class);
        if (stored.isAbsent()) {
            return;
        }
        Optional<Saved> saved = stored.value();
        if (saved.isPresent()) {
            detach(saved.get());
        }
        if (Files.exists(mountOf(allocation))) {
            platform.removeNetworkNamespace(mountOf(allocation));
        } else if (saved.map(Saved::inContainer).orElse(true)) {
            holders.release(allocation);
        }
        Stored.delete(file(allocation));
    }

    /** The allocations that have a network, or had begun to get one. */
    public Set<AllocId> owners() throws IOException {
        return Disk.list(folder, "*.{json,damaged}").stream()
                .map(file -> new AllocId(file.getFileName().toString().replaceFirst("\\..*", "")))
                .collect(Collectors.toSet());
    }

    private static List<FirewallRule> pluginRules(Saved saved) throws InterruptedException {
        var rules = new ArrayList<FirewallRule>();
        for (Iptables family : Iptables.values()) {
            IpAddress address = family.addressOf(CniResult.status(saved.result()));
            try {
                if (address != null) {
                    List<FirewallRule> own =
                            CniRules.of(family.read(), saved.attachment().allocation(), address);
                    rules.addAll(own);
                    CniRules.forMappedPorts(own, address).ifPresent(rules::add);
                }
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "No plugin can have written rules with iptables: {0}", e.getMessage());
            }
        }
        return rules.stream().distinct().toList();
    }

    /** The ports go first, so that they never lead to an address that another group has been given. */
    private void detach(Saved saved) throws IOException, InterruptedException {
        CniPlugins.Attachment attachment = saved.attachment();
        if (saved.onBridge()) {
            attempt(attachment.allocation(), () -> firewall.release(attachment.allocation(), attachment.ports()));
        }
        for (FirewallRule rule : saved.addedRules()) {
            attempt(attachment.allocation(), () -> rule.family().change(List.of(rule), List.of()));
        }
        // If this fails, the holder may still have the address, so the rest is left for the collector.
        Optional<Path> namespace = namespace(saved).map(NamespaceHolders.Holder::namespace);
        attempt(attachment.allocation(), () -> plugins.delete(attachment, namespace, saved.result()));
    }

    private static void attempt(AllocId allocation, Step removal) throws InterruptedException {
        try {
            removal.run();
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "The network of allocation {0} was not removed cleanly: {1}",
                    allocation,
                    e.getMessage());
        }
    }

    private NamespaceHolders.Holder makeNamespace(Request request, Consumer<String> progress)
            throws IOException, InterruptedException {
        if (request.inContainer()) {
            return holders.hold(request.allocation(), request.hostname(), progress);
        }
        Files.createDirectories(settings.namespaces());
        platform.addNetworkNamespace(mountOf(request.allocation()));
        return new NamespaceHolders.Holder("", mountOf(request.allocation()));
    }

    private Optional<NamespaceHolders.Holder> namespace(Saved saved) throws IOException {
        AllocId allocation = saved.attachment().allocation();
        return saved.inContainer()
                ? holders.holderOf(allocation)
                : Optional.of(new NamespaceHolders.Holder("", mountOf(allocation)))
                        .filter(it -> platform.isNetworkNamespace(it.namespace()));
    }

    private Joined joined(Saved saved, NamespaceHolders.Holder place) {
        NetworkStatus status = CniResult.status(saved.result());
        IpAddress address = status.address() != null ? status.address() : status.addressIpv6();
        return new Joined(
                new GroupNetwork(
                        place.namespace(), saved.inContainer() ? place.container() : null, saved.hostname(), address),
                status,
                CniResult.dns(saved.result()).orElse(null),
                saved.inContainer() ? holders.lossOf(place) : new CompletableFuture<>());
    }

    private static Saved begun(Request request, JsonNode network) throws IOException {
        var attachment = new CniPlugins.Attachment(request.allocation(), network, arguments(request), request.ports());
        return new Saved(
                attachment,
                request.mode().equals(CniNetworks.BRIDGE),
                request.hostname(),
                request.inContainer(),
                Json.MAPPER.nullNode(),
                List.of());
    }

    private static String arguments(Request request) throws IOException {
        var all = new StringJoiner(";").add("IgnoreUnknown=true");
        for (var each : new TreeMap<>(request.arguments()).entrySet()) {
            if ((each.getKey() + each.getValue()).matches("(?s).*[;\\x00].*")) {
                throw new IOException("the CNI argument " + each.getKey() + " holds a semicolon");
            }
            all.add(each.getKey() + "=" + each.getValue());
        }
        return all.toString();
    }

    private Optional<Saved> load(AllocId allocation) {
        return Stored.read(file(allocation), Saved.class).value();
    }

    private void save(Saved saved) throws IOException {
        // What the plugins keep on disk outlasts a power cut, and only this file leads to its removal.
        Disk.replaceDurably(file(saved.attachment().allocation()), Json.bytes(saved));
    }

    private Path file(AllocId allocation) {
        return folder.resolve(allocation + ".json");
    }

    private Path mountOf(AllocId allocation) {
        return settings.namespaces().resolve(allocation.value());
    }
}
