package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.firewall.BridgedContainer;
import dev.caravan.agent.network.NamespaceHolders;
import dev.caravan.agent.platform.BindMounts;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.DriverInfo;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Docker driver runs tasks as containers, and holds the networks of the groups that have one. */
public final class DockerDriver implements Driver, NamespaceHolders, BridgedContainer.Finder {

    private final EngineClient engine;
    private final Containers containers;
    private final Images images;
    private final DockerSettings settings;
    private final Path cursors;
    private final long coreMhz;
    private final Optional<BindMounts> binds;
    private volatile DriverInfo health = new DriverInfo(false, false, "", Map.of());

    /** @param cursors a folder in which to note how far each container's output has been copied, and which images are ours */
    public DockerDriver(
            EngineClient engine,
            DockerSettings settings,
            NodeId node,
            Path cursors,
            long coreMhz,
            Optional<BindMounts> binds)
            throws IOException {
        this.engine = engine;
        this.settings = settings;
        this.cursors = Disk.folder(cursors, 0700);
        this.coreMhz = coreMhz;
        this.binds = binds;
        containers = new Containers(engine, node);
        images = new Images(engine, settings, cursors.resolve("images"));
    }

    @Override
    public DriverType type() {
        return DriverType.DOCKER;
    }

    @Override
    public DriverInfo probe() {
        DriverInfo before = health;
        try {
            engine.negotiate();
            // Describing itself costs the engine a few processes, so it is asked only when it has come back.
            health = before.healthy() ? before : new DriverInfo(true, true, "Healthy", attributes());
        } catch (IOException e) {
            String why = "Docker does not answer at " + engine + ": " + e.getMessage();
            health = new DriverInfo(before.detected(), false, why, before.attributes());
        }
        return health;
    }

    private Map<String, String> attributes() throws IOException {
        JsonNode about = engine.call("GET", "/info", null);
        var attributes = new TreeMap<>(Map.of(
                "driver.docker", "1",
                "driver.docker.version", about.path("ServerVersion").asText(),
                "driver.docker.runtimes",
                        about.path("Runtimes")
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .sorted()
                                .collect(Collectors.joining(",")),
                "driver.docker.os_type", about.path("OSType").asText()));
        if (settings.volumesEnabled()) {
            attributes.put("driver.docker.volumes.enabled", "true");
        }
        if (settings.allowPrivileged()) {
            attributes.put("driver.docker.privileged.enabled", "true");
        }
        bridgeAddress().ifPresent(gateway -> attributes.put("driver.docker.bridge_ip", gateway.toString()));
        return attributes;
    }

    /** An engine that has just made its default bridge lists no gateway for it, so the interface is asked then. */
    private Optional<IpAddress> bridgeAddress() throws IOException {
        JsonNode bridge = engine.find("/networks/bridge").orElseGet(Json.MAPPER::missingNode);
        Optional<IpAddress> listed =
                IpAddress.tryParse(bridge.at("/IPAM/Config/0/Gateway").asText());
        if (listed.isPresent()) {
            return listed;
        }
        String name =
                bridge.path("Options").path("com.docker.network.bridge.name").asText();
        return Stream.ofNullable(NetworkInterface.getByName(name))
                .flatMap(NetworkInterface::inetAddresses)
                .filter(Inet4Address.class::isInstance)
                .findFirst()
                .map(IpAddress::new);
    }

    @Override
    public CompletableFuture<?> prepare(Launch launch) {
        return inBackground(() -> {
            ImageRequest wanted = ImageRequest.of(new TaskConfig(type(), launch.config()), settings);
            try (var _ = engine.watch(launch.progress())) {
                if (wanted.archive().isEmpty()) {
                    images.pull(wanted, launch.namespace(), launch.progress());
                } else {
                    images.load(wanted, launch.namespace(), launch.folder(), launch.progress());
                }
            }
            return launch;
        });
    }

    @Override
    public Run start(Launch launch) throws StartFailure, InterruptedException {
        String name = Containers.nameOf(launch.id());
        try (var _ = engine.watch(launch.progress())) {
            var config = new TaskConfig(type(), launch.config());
            var pins = new PinnedSources(binds, cursors, launch.id());
            ObjectNode request = ContainerRequest.of(launch, config, settings, coreMhz, pins, this::bridgeAddress);
            long tries = Containers.tries(config);
            config.reportUnread(launch);
            ContainerMounts.permitCommand(launch.folder(), config);
            boolean started = false;
            try {
                pins.mount();
                JsonNode container = containers.launch(name, launch.id().allocation(), request, tries);
                started = true;
                return run(launch, container);
            } catch (EngineClient.ErrorReply e) {
                throw e;
            } catch (IOException unanswered) {
                return adopt(launch).orElseThrow(() -> unanswered);
            } finally {
                pins.unmount(started);
            }
        } catch (IOException e) {
            throw StartFailure.retryable("Failed to start the container: " + e.getMessage());
        }
    }

    @Override
    public Optional<Run> adopt(Launch launch) throws StartFailure, InterruptedException {
        DriverInfo health = probe();
        if (!health.healthy()) {
            launch.progress().accept("Waiting to learn what became of the container. " + health.healthDescription());
        }
        Optional<JsonNode> found = containers
                .inspectWhenReachable(Containers.nameOf(launch.id()))
                .filter(it -> Containers.label(it, Containers.RUN)
                        .equals(Integer.toString(launch.id().number())))
                .filter(Containers::wasStarted);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        Run run = run(launch, found.get());
        if (!found.get().at("/State/Running").asBoolean()) {
            try {
                run.exit().get();
            } catch (ExecutionException e) {
                throw new IllegalStateException("an exit never fails", e);
            }
        }
        return Optional.of(run);
    }

    @Override
    public void discard(AllocId allocation) throws IOException, InterruptedException {
        containers.removeTasksOf(allocation);
        PinnedSources.discard(binds, cursors, allocation);
        for (Path cursor : Disk.list(cursors, allocation + ".*")) {
            Files.deleteIfExists(cursor);
        }
    }

    @Override
    public void tidy() throws IOException {
        containers.removeUnstartedHolders();
        images.collect();
    }

    @Override
    public Set<AllocId> owners() throws IOException {
        return containers.owners();
    }

    @Override
    public Holder hold(AllocId allocation, String hostname, Consumer<String> progress)
            throws IOException, InterruptedException {
        try (var _ = engine.watch(progress)) {
            return startHolder(allocation, hostname, progress);
        }
    }

    private Holder startHolder(AllocId allocation, String hostname, Consumer<String> progress)
            throws IOException, InterruptedException {
        try {
            images.pull(ImageRequest.infra(settings), "", progress);
        } catch (StartFailure e) {
            throw new IOException(e.reason() + " (caravan.node.docker.infra-image holds the group's network)", e);
        }
        ObjectNode request = Json.MAPPER.createObjectNode().put("Image", settings.infraImage());
        ContainerRequest.put(request, "Hostname", hostname);
        request.putObject("HostConfig").put("NetworkMode", "none");
        return holder(containers.launch(holderName(allocation), allocation, request, Containers.DEFAULT_TRIES))
                .orElseThrow(() -> new IOException("the container of " + settings.infraImage() + " exited at once"));
    }

    @Override
    public Optional<Holder> holderOf(AllocId allocation) throws IOException {
        try {
            return containers.inspect(holderName(allocation)).flatMap(DockerDriver::holder);
        } catch (IOException e) {
            throw new IOException("Docker at " + engine + " cannot be asked: " + e.getMessage(), e);
        }
    }

    @Override
    public CompletableFuture<?> lossOf(Holder holder) {
        return inBackground(() -> containers.awaitExit(holder.container()));
    }

    @Override
    public void release(AllocId allocation) throws IOException {
        containers.remove(holderName(allocation));
    }

    @Override
    public Optional<BridgedContainer> bridged(RunId run) throws IOException {
        Optional<JsonNode> container = containers.inspect(Containers.nameOf(run));
        Optional<String> network = container.flatMap(ContainerNetwork::joined).map(Map.Entry::getKey);
        return network.isEmpty()
                ? Optional.empty()
                : DockerBridges.find(engine, container.orElseThrow(), network.get());
    }

    private Run run(Launch launch, JsonNode container) {
        var config = new TaskConfig(type(), launch.config());
        DriverNetwork network = new ContainerNetwork(launch, config).found(container);
        return new ContainerRun(
                engine,
                containers,
                new ContainerLogs(engine, launch, container, cursors),
                container,
                network,
                config.has("cpuset_cpus"),
                launch.progress());
    }

    private static String holderName(AllocId allocation) {
        return "caravan_network_" + allocation;
    }

    private static Optional<Holder> holder(JsonNode container) {
        return container.at("/State/Running").asBoolean()
                ? Optional.of(new Holder(
                        container.path("Id").asText(),
                        Path.of("/proc/" + container.at("/State/Pid").asLong() + "/ns/net")))
                : Optional.empty();
    }

    private static CompletableFuture<?> inBackground(Callable<?> work) {
        var done = new CompletableFuture<Object>();
        Thread worker = Thread.startVirtualThread(() -> {
            try {
                done.complete(work.call());
            } catch (Exception e) {
                done.completeExceptionally(e);
            }
        });
        var _ = done.whenComplete((_, _) -> {
            if (done.isCancelled()) {
                worker.interrupt();
            }
        });
        return done;
    }
}
