package dev.caravan.agent.node;

import dev.caravan.agent.alloc.Allocations;
import dev.caravan.agent.alloc.DiskGuard;
import dev.caravan.agent.alloc.NodeServices;
import dev.caravan.agent.alloc.SecretFolders;
import dev.caravan.agent.alloc.store.AllocStore;
import dev.caravan.agent.alloc.store.SpecCache;
import dev.caravan.agent.background.BackgroundLoops;
import dev.caravan.agent.budget.NodeBudget;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.consul.ConsulFeature;
import dev.caravan.agent.datafolder.DataFormat;
import dev.caravan.agent.docker.DockerDriver;
import dev.caravan.agent.docker.EngineClient;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.RestrictedDriver;
import dev.caravan.agent.driver.SharedCores;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Features;
import dev.caravan.agent.firewall.FirewallFeature;
import dev.caravan.agent.identity.IdentityFeature;
import dev.caravan.agent.linux.LinuxPlatform;
import dev.caravan.agent.linux.ProcessSettings;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.agent.platform.Platform;
import dev.caravan.agent.report.ReportPacker;
import dev.caravan.agent.report.StatusSender;
import dev.caravan.agent.secrets.SecretsFeature;
import dev.caravan.agent.volumes.VolumeFeature;
import dev.caravan.events.Topics;
import dev.caravan.events.feed.AssignmentFeed;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.FormatGate;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.AgentEndpoint;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The agent puts the parts of a node together, and runs their background loops. */
public final class Agent implements AutoCloseable {
    /** The edge is what the agent needs of the framework that runs it. */
    public interface Edge {
        /**
         * Sends a Kafka record. It may lose it, and must not wait for the broker. The result completes if the broker
         * has it.
         */
        CompletionStage<?> publish(String topic, NodeId key, byte[] value);

        /** Returns where job-api can reach this agent's HTTP server. */
        URI url(IpAddress nodeAddress);

        /** This process must not act for the node any more. */
        void fenced(String reason);
    }

    private static final System.Logger LOG = System.getLogger(Agent.class.getName());
    private static final Duration RESEND = Duration.ofSeconds(1);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(2);
    private static final Duration FINGERPRINT = Duration.ofSeconds(5);
    private static final Duration COLLECT = Duration.ofSeconds(30);

    private final String token = NodeIdentity.randomToken();
    private final BackgroundLoops loops = new BackgroundLoops();
    private final Semaphore describeNow = new Semaphore(0);
    private final CountDownLatch registered = new CountDownLatch(1);
    private final CountDownLatch heard = new CountDownLatch(1);
    private final AgentSettings settings;
    private final Edge edge;
    private final NodeIdentity identity;
    private final LinuxPlatform platform;
    private final JobApiClient api;
    private final ConsulAgentClient consul;
    private final Features features;
    private final NodeFingerprinter fingerprint;
    private final Membership membership;
    private final ReceiptFile receipts;
    private final StatusSender statusSender;
    private final Allocations allocations;
    private final ForgottenReporter forgotten;
    private final DiskGuard diskGuard;
    private final SelfDrain selfDrain;
    private final AssignmentFeed feed;
    private volatile Node node;
    private volatile @Nullable Map<String, String> committedMeta;
    /** This is the pool that the cluster has the node in, or empty until it has said. */
    private volatile String pool = "";
    /** This is when the broker last took a heartbeat, on the clock of {@link System#nanoTime}. */
    private volatile long contact = System.nanoTime();

    private int formatLevel = FormatLevel.FIRST;

    public Agent(AgentSettings settings, Edge edge, List<Feature> extras) throws IOException, InterruptedException {
        this.settings = settings;
        this.edge = edge;
        Path data = Files.createDirectories(settings.dataFolder()).toRealPath();
        // Taking the lock writes to the folder, so the format is checked first.
        DataFormat.requireKnown(data);
        identity = NodeIdentity.open(data);
        DataFormat.upgrade(data);
        platform = platform(data.resolve("run"), settings.processes());
        api = JobApiClient.ofAgent(settings.apiUrl(), settings.clusterToken(), settings.tls());
        consul = new ConsulAgentClient(
                settings.consulUrl(),
                settings.consulToken(),
                settings.consulTls().load().context());
        var docker = new DockerDriver(
                new EngineClient(settings.dockerEndpoint()),
                settings.docker(),
                identity.id(),
                data.resolve("docker"),
                platform.machine().coreMhz(),
                platform.bindMounts());
        Map<String, Driver> drivers = Stream.concat(platform.drivers().stream(), Stream.of(docker))
                .collect(Collectors.toUnmodifiableMap(
                        it -> it.type().name(), it -> new RestrictedDriver(it, settings.restrictions())));
        var networks = new GroupNetworks(platform, docker, settings.network(), data.resolve("networks"));
        features = new Features(
                new FeatureHost(
                        identity.id(),
                        identity.secret(),
                        api,
                        settings.apiUrl(),
                        settings.tls(),
                        settings.consulUrl(),
                        settings.consulToken(),
                        settings.consulTls(),
                        data),
                Stream.concat(
                                Stream.of(
                                        new VolumeFeature(),
                                        new IdentityFeature(IdentityFeature::jobApi),
                                        new ConsulFeature(settings.consulAuthMethods()),
                                        new SecretsFeature(),
                                        new FirewallFeature(
                                                networks,
                                                docker,
                                                platform.canMakeNetworks(),
                                                data.resolve("networks/docker-iptables"))),
                                extras.stream())
                        .toList());
        fingerprint = new NodeFingerprinter(
                identity.id(), settings.node(), platform, drivers.values(), networks, consul, features, data);
        node = fingerprint.describe(Map.of());
        membership = new Membership(identity, api, settings.region(), edge::fenced);
        receipts = new ReceiptFile(data, api.receipts());
        statusSender = new StatusSender(this::report, RESEND);
        var specs = new SpecCache(data.resolve("specs"), hash -> {
            // Until then the agent has only the token that it joined with, which opens no specification.
            registered.await();
            return api.specJson(hash);
        });
        allocations = new Allocations(new NodeServices(
                drivers,
                new SharedCores(platform.machine().cores()),
                networks,
                new AllocStore(data, settings.wantedFreeDisk()),
                new SecretFolders(platform),
                specs,
                statusSender,
                consul,
                features,
                new NodeBudget(),
                this::nodeAsPlacedOn,
                settings.stopTimeouts()));
        forgotten = new ForgottenReporter(identity.id(), allocations, membership, api, describeNow::release);
        diskGuard = new DiskGuard(allocations, describeNow::release);
        if (diskGuard.measure()) {
            node = describe();
        }
        selfDrain = new SelfDrain(
                identity.id(),
                api,
                () -> !silence().isPositive(),
                settings.stopTimeouts().deregistration());
        feed = new AssignmentFeed(Set.of(identity.id()), api, new Listener());
    }

    public void start() throws IOException {
        node.drivers()
                .forEach((name, driver) -> LOG.log(Level.INFO, "Driver {0}: {1}", name, driver.healthDescription()));
        if (!Objects.equals(System.getProperty("native.encoding"), "UTF-8")) {
            LOG.log(
                    Level.WARNING,
                    "Files with names beyond ASCII cannot be handled: start the agent with LC_ALL=C.UTF-8");
        }
        allocations.restore();
        statusSender.start();
        loops.repeat("shutdown watch", new HostShutdown(settings.shutdown(), allocations, selfDrain)::check);
        loops.repeat("memory protection", () -> {
            platform.protectReservedMemory();
            Thread.sleep(FINGERPRINT);
        });
        loops.repeat("contact", this::watchContact);
        loops.repeat("membership", this::keepRegistered);
        loops.repeat("report of forgotten allocations", forgotten::reportIfDue);
        loops.repeat("disk guard", () -> Thread.sleep(diskGuard.check()));
        loops.repeat("collector", () -> {
            heard.await();
            receipts.save();
            allocations.collect(settings.endedKept());
            Thread.sleep(COLLECT);
        });
    }

    public AssignmentFeed feed() {
        return feed;
    }

    public Allocations allocations() {
        return allocations;
    }

    /** The node's new description is what takes the allocation's services out of Consul. */
    public void stopUnknown(AllocId id) throws IOException {
        allocations.stopUnknown(id);
        describeNow.release();
    }

    public ConsulAgentClient consul() {
        return consul;
    }

    public Path dataFolder() {
        return settings.dataFolder();
    }

    public boolean isRemoteExecDisabled() {
        return settings.remoteExecDisabled();
    }

    public Platform platform() {
        return platform;
    }

    /** Returns the token that job-api must show to this agent's HTTP server. */
    public String token() {
        return token;
    }

    /** Closing leaves the tasks running, for the next agent to adopt. */
    @Override
    public void close() throws IOException {
        try (identity;
                platform;
                api;
                consul;
                statusSender;
                features;
                allocations;
                feed) {
            loops.close();
        }
    }

    private static LinuxPlatform platform(Path folder, ProcessSettings processes) throws IOException {
        if (!Objects.equals(System.getProperty("os.name"), "Linux")) {
            throw new IOException("the agent runs on Linux only");
        }
        return new LinuxPlatform(folder, processes);
    }

    private void keepRegistered() throws IOException, InterruptedException {
        if (api.formatLevel() > formatLevel) {
            formatLevel = api.formatLevel();
            allocations.formatLevelRose();
        }
        boolean first = membership.session() == 0;
        if (!membership.ensure(node, new AgentEndpoint(edge.url(node.address()), token))) {
            if (api.isRevoked()) {
                allocations.revoked();
            }
            Thread.sleep(membership.wasRefused() ? AFTER_REFUSAL : first ? RETRY : RESEND);
        } else {
            if (first) {
                // Only now is the earlier process fenced, so only now does a snapshot show its last word.
                feed.start();
                registered.countDown();
                loops.repeat("heartbeats", this::beat);
            }
            var _ = describeNow.tryAcquire(FINGERPRINT.toMillis(), TimeUnit.MILLISECONDS);
            describeNow.drainPermits();
        }
        node = describe();
    }

    private Node describe() throws IOException, InterruptedException {
        var passing = new HashMap<>(allocations.unknown().asAttributes());
        passing.putAll(diskGuard.nodeAttributes());
        return fingerprint.describe(passing);
    }

    private void beat() throws InterruptedException {
        byte[] beat = api.seals().write(Topics.HEARTBEATS, new Heartbeat.Agent(identity.id(), membership.session()));
        edge.publish(Topics.HEARTBEATS, identity.id(), beat).thenRun(() -> contact = System.nanoTime());
        Thread.sleep(Heartbeat.INTERVAL);
    }

    /** Silence begins when an answer to the next heartbeat is overdue. */
    private Duration silence() {
        return Duration.ofNanos(System.nanoTime() - contact).minus(Heartbeat.INTERVAL.plus(RESEND));
    }

    private void watchContact() throws InterruptedException {
        Duration silence = silence();
        if (silence.isPositive()) {
            allocations.silentFor(silence);
        }
        Thread.sleep(Heartbeat.INTERVAL);
    }

    private void report(List<AllocationStatus> statuses) {
        List<AllocationStatus> lowered = statuses.stream()
                .map(it -> FormatGate.lowered(api.formatLevel(), it, AllocationStatus.class))
                .toList();
        ReportPacker.pack(identity.id(), membership.session(), lowered)
                .forEach(record -> edge.publish(
                        Topics.ALLOCATION_STATUS,
                        identity.id(),
                        api.seals().seal(Topics.ALLOCATION_STATUS, identity.id(), record)));
    }

    /** An operator may have moved the node to another pool, or changed its meta. */
    private Node nodeAsPlacedOn() {
        Map<String, String> meta = committedMeta;
        Node inPool = pool.isEmpty() ? node : node.withNodePool(pool);
        return meta == null ? inPool : inPool.withMeta(meta);
    }

    /** The listener passes assignments on, and notices when the cluster's idea of this node is not this process's. */
    private final class Listener implements AssignmentListener {
        private String timeline = "";
        /** This says whether every change since the last snapshot has been passed on. */
        private boolean upToDate;

        @Override
        public void replaced(List<NodeView> nodes) {
            upToDate = false;
            if (nodes.isEmpty()) {
                registerAgain();
            } else {
                changed(nodes.getFirst(), List.of());
            }
        }

        @Override
        public void changed(NodeView view, List<Allocation> changed) {
            followPool(view.node());
            committedMeta = view.node().meta();
            selfDrain.heard(view.node());
            // A receipt must be on disk before the allocation that it vouches for.
            if (!upToDate
                    || changed.stream().anyMatch(it -> allocations.find(it.id()).isEmpty())) {
                receipts.save();
            }
            if (!isOurs(view)) {
                upToDate = false;
            } else if (upToDate) {
                allocations.changed(view, changed);
            } else {
                allocations.replaced(List.of(view));
                upToDate = true;
                heard.countDown();
            }
            forgotten.heard(view.node());
        }

        @Override
        public void revoked() {
            registerAgain();
        }

        private void followPool(Node committed) {
            if (committed.nodePool().equals(pool)) {
                return;
            }
            pool = committed.nodePool();
            if (pool.equals(node.nodePool()) || node.nodePool().equals(NodePool.DEFAULT)) {
                LOG.log(Level.INFO, "This node is in the pool {0}", pool);
            } else {
                LOG.log(Level.WARNING, "This node {0}", NodePool.staysIn(committed, node.nodePool()));
            }
        }

        private boolean isOurs(NodeView view) {
            boolean restored = !timeline.isEmpty() && !timeline.equals(view.timeline());
            timeline = view.timeline();
            if (restored || view.node().revoked() || view.node().session() != membership.session()) {
                // job-api decides: it refuses a process that was fenced, and takes back one that a restore forgot.
                registerAgain();
            }
            return restored || view.node().session() <= membership.session();
        }

        private void registerAgain() {
            membership.forgetRegistration();
            describeNow.release();
        }
    }
}
