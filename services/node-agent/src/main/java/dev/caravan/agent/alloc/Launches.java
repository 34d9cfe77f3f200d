package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.Words;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.LaunchBuilder;
import dev.caravan.agent.driver.RunId;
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

/** Turns one task into what its driver needs. */
final class Launches {
    private final AllocScope scope;
    private final AllocState state;
    private final String name;
    private final Driver driver;
    /** What features have set, by their place in the order of stages. */
    private final Map<Integer, Map<String, String>> variables = new ConcurrentSkipListMap<>();

    private final Map<Integer, Map<String, String>> references = new ConcurrentSkipListMap<>();

    Launches(AllocScope scope, String name, Driver driver) {
        this.scope = scope;
        this.name = name;
        this.driver = driver;
        state = scope.state;
    }

    Driver driver() {
        return driver;
    }

    /** Asked each time, since an update in place can change its services, policy and timeouts. */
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
                .config(environment.interpolateConfig(task.config()))
                .env(exported(environment))
                .user(environment.interpolate(task.user()))
                .folder(folder())
                .logs(task.logConfig())
                .cpuMhz(share.cpu().shares())
                .cores(share.cpu().reservedCores())
                .node(new Launch.NodeLabels(scope.node().id(), scope.node().name()))
                .memoryMb(share.memory().memoryMb())
                .memoryLimitMb(maxMb < 0 ? 0 : Math.max(maxMb, share.memory().memoryMb()))
                .groupPorts(resources.shared().ports())
                .taskPorts(share.networks().stream()
                        .flatMap(AllocatedNetwork::ports)
                        .toList())
                .groupNetwork(scope.network().orElse(null))
                .dns(dns(task, environment))
                .progress(message -> {
                    state.changeTask(task.name(), it -> it.after(Words.event("Driver", message)));
                    state.report();
                })
                .build();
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
        var environment = TaskEnvironment.of(state.job(), scope.allocation(), scope.node(), task(), folders, given);
        for (Map<String, String> set : variables.values()) {
            environment = environment.with(set);
        }
        return environment;
    }

    private Map<String, String> exported(TaskEnvironment environment) {
        var exported = new TreeMap<>(environment.variables());
        references.values().stream()
                .flatMap(hidden -> hidden.keySet().stream())
                .forEach(name -> exported.remove(name.replaceAll("[^A-Za-z0-9_.]", "_")));
        return exported;
    }

    TaskFolder folder() {
        return scope.folder().task(name);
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
        return scope.joined().map(GroupNetworks.Joined::dns).orElse(null);
    }
}
