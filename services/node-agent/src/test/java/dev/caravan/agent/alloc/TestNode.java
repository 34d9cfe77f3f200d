package dev.caravan.agent.alloc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.agent.alloc.store.AllocStore;
import dev.caravan.agent.alloc.store.SpecCache;
import dev.caravan.agent.budget.NodeBudget;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.datafolder.DataFormat;
import dev.caravan.agent.docker.DockerConfigs;
import dev.caravan.agent.docker.DockerDriver;
import dev.caravan.agent.docker.EngineClient;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.SharedCores;
import dev.caravan.agent.feature.ConsulTls;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Features;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.firewall.FirewallFeature;
import dev.caravan.agent.linux.LinuxPlatform;
import dev.caravan.agent.linux.ProcessConfigs;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.agent.network.NetworkSettings;
import dev.caravan.agent.report.StatusSender;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.Node;
import dev.caravan.model.tls.ServiceTls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A node with real drivers. The test plays the cluster: it assigns, and statuses are committed as they are sent. The
 * same agent against real Kafka and job-api is tested in e2e.
 */
public final class TestNode implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    public final Path data;
    public final Map<String, Driver> drivers = new HashMap<>();
    /** Asked at each start of the agent, since a new process has new features. */
    public Supplier<List<Feature>> features = List::of;

    public IpAddress address = Jobs.LOOPBACK;
    public Duration deregistrationLimit = PATIENCE;
    public Duration poststopLimit = Duration.ZERO;
    public double wantedFreeDisk;
    public boolean keepsFirewall;
    public Supplier<EngineClient> engine = () -> new EngineClient(Needs.DOCKER);
    public Map<String, HostVolume> hostVolumes = Map.of();
    public URI consulUrl = URI.create("http://127.0.0.1:" + Jobs.freePort());
    public String consulToken = "";

    /** Whether consul-sync confirms each commit. */
    public volatile boolean confirming = true;
    /** How many more records Kafka loses. */
    public final AtomicInteger losses = new AtomicInteger();

    private final Map<AllocId, Allocation> committed = new ConcurrentHashMap<>();
    private final Map<SpecHash, Job> jobs = new ConcurrentHashMap<>();
    private String timeline = "first";
    private LinuxPlatform platform;
    private StatusSender statusSender;
    private ConsulAgentClient consul;
    private JobApiClient api;
    private Features opened;
    private Allocations allocations;

    public TestNode(Path data) throws IOException {
        // Tasks of other users must be able to reach their folders.
        this.data = Disk.folder(data, 0711).toRealPath();
    }

    public synchronized TestNode startAgent() throws IOException {
        DataFormat.upgrade(data);
        platform = new LinuxPlatform(data.resolve("run"), ProcessConfigs.defaults(true));
        var settings = DockerConfigs.strict(Needs.INFRA_IMAGE);
        var docker = new DockerDriver(
                engine.get(),
                settings,
                new NodeId(data.getFileName().toString()),
                data.resolve("docker"),
                1000,
                platform.bindMounts());
        Stream.concat(platform.drivers().stream(), Stream.of(docker))
                .forEach(driver -> drivers.put(driver.type().name(), driver));
        var network = new NetworkSettings(
                List.of(Path.of("/opt/cni/bin"), Path.of("/usr/lib/cni")),
                data.resolve("cni"),
                "caravan-test",
                List.of(IpRange.parse("172.26.96.0/24")),
                false,
                Path.of("/run/netns"),
                data.resolve("leases"));
        statusSender = new StatusSender(this::commit, Duration.ofMillis(100));
        consul = new ConsulAgentClient(consulUrl, "", ServiceTls.NONE.context());
        URI apiUrl = URI.create("http://127.0.0.1:" + Jobs.freePort());
        api = new JobApiClient(apiUrl, "");
        var networks = new GroupNetworks(platform, docker, network, data.resolve("networks"));
        var all = new ArrayList<>(features.get());
        if (keepsFirewall) {
            all.add(new FirewallFeature(networks, docker, true, data.resolve("networks/docker-iptables")));
        }
        opened = new Features(
                new FeatureHost(
                        Jobs.NODE,
                        "secret",
                        api,
                        apiUrl,
                        ServiceTls.NONE,
                        consulUrl,
                        consulToken,
                        ConsulTls.NONE,
                        data),
                all);
        allocations = new Allocations(new NodeServices(
                Map.copyOf(drivers),
                new SharedCores(platform.machine().cores()),
                networks,
                new AllocStore(data, wantedFreeDisk),
                new SecretFolders(platform),
                new SpecCache(data.resolve("specs"), hash -> new ByteArrayInputStream(Json.bytes(jobs.get(hash)))),
                statusSender,
                consul,
                opened,
                new NodeBudget(),
                this::node,
                new StopTimeouts(deregistrationLimit, poststopLimit, Optional.empty())));
        allocations.restore();
        statusSender.start();
        allocations.replaced(List.of(view()));
        return this;
    }

    /** The agent saves and reports nothing more, wherever it was. */
    public synchronized void killAgent() throws IOException {
        allocations.close();
        opened.close();
        api.close();
        statusSender.close();
        consul.close();
        platform.close();
    }

    /** Replaces the agent by one that finds this note of the task "main" cut short. */
    public void restartWithDamagedNote(AllocId id, String name) throws IOException {
        killAgent();
        Files.writeString(data.resolve("notes/" + id + "/main/" + name + ".json"), "{\"cut");
        startAgent();
        await(
                id,
                _ -> events(id, "main").stream().anyMatch(it -> it.startsWith("Note Damaged: ") && it.contains(name)));
    }

    public Allocations agent() {
        return allocations;
    }

    public AllocHandle handle(AllocId id) {
        return allocations.find(id).orElseThrow();
    }

    public synchronized AllocId run(Job job) {
        Allocation allocation = Jobs.place(job, address);
        jobs.put(allocation.specHash(), job);
        committed.put(allocation.id(), allocation);
        allocations.changed(view(), List.of(allocation));
        return allocation.id();
    }

    /** Stops an allocation and places its successor, in one commit. */
    public synchronized AllocId replace(AllocId old, Job job) {
        Allocation next = Jobs.place(job, address).withPreviousAllocation(old).withPreviousNodeId(Jobs.NODE);
        stop(old);
        jobs.put(next.specHash(), job);
        committed.put(next.id(), next);
        allocations.changed(view(), List.of(next));
        return next.id();
    }

    public void updateInPlace(AllocId id, Job job) {
        SpecHash hash = dev.caravan.jobspec.Specs.hash(job);
        jobs.put(hash, job);
        change(id, it -> it.withSpecHash(hash));
    }

    public void stop(AllocId id) {
        change(id, it -> it.withDesiredStatus(DesiredStatus.STOP).withRegistrationIndex(it.registrationIndex() + 1));
    }

    public synchronized void change(AllocId id, UnaryOperator<Allocation> change) {
        Allocation next = change.apply(committed.get(id));
        if (confirming) {
            next = next.withRegistrations(new Registrations(
                    0, next.registrationIndex(), List.of(), next.registrations().checks(), List.of()));
        }
        committed.put(id, next);
        allocations.changed(view(), List.of(next));
    }

    /** The cluster no longer knows the allocation, on this timeline. */
    public synchronized void forget(AllocId id, String onTimeline) {
        committed.remove(id);
        timeline = onTimeline;
        allocations.replaced(List.of(view()));
    }

    public Allocation get(AllocId id) {
        return committed.get(id);
    }

    public Allocation await(AllocId id, ClientStatus status) {
        return await(id, it -> it.clientStatus() == status);
    }

    public Allocation await(AllocId id, Predicate<Allocation> condition) {
        eventually(() -> condition.test(get(id)), () -> get(id).clientStatus() + " " + get(id).taskStates());
        return get(id);
    }

    public void awaitLog(AllocId id, String task, String text) {
        eventually(
                () -> log(id, task).contains(text),
                () -> "no \"" + text + "\" in \"" + log(id, task) + "\"; " + events(id, task));
    }

    public String log(AllocId id, String task) {
        return file(id, "alloc/logs/" + task + ".stdout.0");
    }

    /** Empty while there is no such file. */
    public String file(AllocId id, String path) {
        try {
            return Files.readString(path(id, path));
        } catch (IOException e) {
            return "";
        }
    }

    public Path path(AllocId id, String path) {
        return data.resolve("alloc").resolve(id.value()).resolve(path);
    }

    public TaskState task(AllocId id, String task) {
        return get(id).taskStates().getOrDefault(task, TaskState.PENDING);
    }

    /** Each as "Type: message". */
    public List<String> events(AllocId id, String task) {
        return task(id, task).events().stream()
                .map(it -> it.type() + ": " + it.displayMessage())
                .toList();
    }

    /** Its standard output, then its standard error, then its exit code. */
    public String exec(AllocId id, String task, String script) throws IOException, InterruptedException {
        try (Command command = handle(id).exec(task, List.of("/bin/sh", "-c", script))) {
            try (OutputStream stdin = command.stdin()) {
                stdin.write("input\n".getBytes(StandardCharsets.UTF_8));
            } catch (IOException doneWithoutIt) {
                assertThat(script).doesNotContain("read");
            }
            return new String(command.stdout().readAllBytes(), StandardCharsets.UTF_8)
                    + new String(command.stderr().readAllBytes(), StandardCharsets.UTF_8)
                    + command.exitCode();
        }
    }

    /** Runs a script on the node itself, in its data folder, and returns its output. */
    public String shell(String script) throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder("sh", "-ec", script).directory(data.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(errors).isZero();
        return output;
    }

    /** The live processes that carry the allocation's id. */
    public static List<ProcessHandle> processes(AllocId id) {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    try {
                        return Files.readString(
                                        Path.of("/proc/" + process.pid() + "/environ"), StandardCharsets.ISO_8859_1)
                                .contains("NOMAD_ALLOC_ID=" + id);
                    } catch (IOException gone) {
                        return false;
                    }
                })
                .toList();
    }

    public static void eventually(Callable<Boolean> condition, Supplier<String> state) {
        try {
            for (Instant end = Instant.now().plus(PATIENCE); !condition.call(); Thread.sleep(10)) {
                if (Instant.now().isAfter(end)) {
                    throw new AssertionError("it never came to pass: " + state.get());
                }
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** Ends every allocation, and checks that each story leaves nothing behind. */
    @Override
    public void close() throws IOException {
        if (allocations == null) {
            return;
        }
        try {
            confirming = true;
            committed.keySet().forEach(this::stop);
            committed.keySet().forEach(id -> await(id, it -> it.clientStatus().isTerminal()));
            committed.keySet().forEach(id -> assertThat(processes(id)).isEmpty());
            assertThat(Disk.list(data.resolve("run"), "*.{sock,exit}")).isEmpty();
            assertThat(Disk.list(data.resolve("networks"), "*.{json,damaged}")).isEmpty();
        } finally {
            killAgent();
        }
    }

    private synchronized void commit(List<AllocationStatus> statuses) {
        // An interrupt marks the status sender of an agent that was killed, whose session is over.
        if (Thread.currentThread().isInterrupted() || losses.getAndDecrement() > 0) {
            return;
        }
        for (AllocationStatus status : statuses) {
            Allocation before = committed.get(status.id());
            if (before != null
                    && status.revision() > before.statusRevision()
                    && !before.clientStatus().isTerminal()) {
                change(
                        status.id(),
                        it -> it.withStatusRevision(status.revision())
                                .withClientStatus(status.clientStatus())
                                .withClientDescription(status.clientDescription())
                                .withTaskStates(status.taskStates())
                                .withNetworkStatus(status.networkStatus())
                                .withGroupServing(status.groupServing())
                                .withAgentChecks(status.agentChecks())
                                .withRegistrationIndex(it.registrationIndex() + 1));
            }
        }
    }

    private NodeView view() {
        var open = new HashMap<>(committed);
        open.values().removeIf(Allocation::isSettled);
        return new NodeView("cluster", timeline, node(), open);
    }

    private Node node() {
        return Node.described(Jobs.NODE)
                .name("test")
                .datacenter("dc1")
                .address(address)
                .attributes(Map.of("consul.datacenter", "dc1"))
                .hostVolumes(hostVolumes)
                .consul(new ConsulAgent(consulUrl, "test"))
                .build();
    }
}
