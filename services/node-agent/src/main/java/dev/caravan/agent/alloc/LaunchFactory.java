package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.LaunchBuilder;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.job.Dns;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Task;
import dev.caravan.workload.env.TaskEnvironment;
import dev.caravan.workload.env.TaskFolders;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A launch factory turns one task into the {@link Launch} that its driver starts. */
final class LaunchFactory {
    private final DefaultAllocContext context;
    private final AllocState state;
    private final String name;
    private final Driver driver;
    /** These are the variables that features have set, by each feature's place in the order of stages. */
    private final Map<Integer, Map<String, String>> variables = new ConcurrentSkipListMap<>();

    private final Map<Integer, Map<String, String>> references = new ConcurrentSkipListMap<>();

    LaunchFactory(DefaultAllocContext context, String name, Driver driver) {
        this.context = context;
        this.name = name;
        this.driver = driver;
        state = context.state;
    }

    Driver driver() {
        return driver;
    }

    /** The task is looked up each time, since an update in place can change its services, policy and timeouts. */
    Task task() {
        return state.group().task(name).orElseThrow();
    }

    void setVariables(int rank, Map<String, String> set) {
        variables.put(rank, Map.copyOf(set));
    }

    void setReferences(int rank, Map<String, String> set) {
        references.put(rank, Map.copyOf(set));
    }

    Launch next() {
        Task task = task();
        TaskEnvironment environment = environment();
        AllocatedResources resources = state.assigned().allocatedResources();
        AllocatedResources.TaskShare share =
                Objects.requireNonNull(resources.tasks().get(task.name()));
        long maxMb = share.memory().memoryMaxMb();
        return LaunchBuilder.builder()
                .id(new RunId(
                        state.id(),
                        task.name(),
                        state.record().task(task.name()).run()))
                .namespace(state.assigned().namespace())
                .config(environment.interpolateConfig(task.config()))
                .env(exported(environment))
                .user(environment.interpolate(task.user()))
                .folder(folder())
                .logs(task.logConfig())
                .cpuMhz(share.cpu().shares())
                .cores(share.cpu().reservedCores())
                .node(new Launch.NodeLabels(context.node().id(), context.node().name()))
                .memoryMb(share.memory().memoryMb())
                .memoryLimitMb(maxMb < 0 ? 0 : Math.max(maxMb, share.memory().memoryMb()))
                .groupPorts(resources.shared().ports())
                .taskPorts(share.networks().stream()
                        .flatMap(AllocatedNetwork::ports)
                        .toList())
                .groupNetwork(context.network().orElse(null))
                .dns(dns(task, environment))
                .killSignal(Signal.named(task.killSignal()).orElse(null))
                .killTimeout(context.nodeServices.stopTimeouts().kill(task.killTimeout()))
                .progress(message -> {
                    state.changeTask(task.name(), it -> it.unlessRepeated(TaskEvents.now("Driver", message)));
                    state.report();
                })
                .build();
    }

    /** Counts the long values alone, since every task has some dozens of short ones. */
    static long longValueBytes(Launch launch) {
        return launch.env().values().stream()
                .mapToLong(String::length)
                .filter(length -> length > 256)
                .sum();
    }

    TaskEnvironment environment() {
        TaskFolder folder = folder();
        TaskFolders folders = driver.type().hasOwnRoot()
                ? TaskFolders.ISOLATED
                : new TaskFolders(
                        folder.allocation().shared().toString(),
                        folder.local().toString(),
                        folder.secrets().toString());
        var given = new HashMap<>(driver.inheritedVariables());
        references.values().forEach(given::putAll);
        // The env block may use these, but cannot override them.
        variables.values().forEach(given::putAll);
        var environment = TaskEnvironment.of(state.job(), context.allocation(), context.node(), task(), folders, given);
        for (Map<String, String> set : variables.values()) {
            environment = environment.with(set);
        }
        return environment;
    }

    private Map<String, String> exported(TaskEnvironment environment) {
        var exported = new TreeMap<>(environment.variables());
        references.values().stream().flatMap(hidden -> hidden.keySet().stream()).forEach(exported::remove);
        return exported;
    }

    TaskFiles files() {
        return new TaskFiles(folder(), driver.type().isolation());
    }

    TaskFolder folder() {
        return context.folder().task(name);
    }

    private @Nullable Dns dns(Task task, TaskEnvironment environment) {
        for (Network network : Stream.concat(task.resources().networks().stream(), state.group().networks().stream())
                .toList()) {
            Dns dns = network.dns();
            if (dns != null) {
                return new Dns(
                        environment.interpolate(dns.servers()),
                        environment.interpolate(dns.searches()),
                        environment.interpolate(dns.options()));
            }
        }
        return context.joined().map(GroupNetworks.Joined::dns).orElse(null);
    }
}
