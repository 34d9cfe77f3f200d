package dev.caravan.workload;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.model.node.Node;
import dev.caravan.workload.address.AddressRule;
import dev.caravan.workload.env.TaskEnvironment;
import dev.caravan.workload.env.TaskFolders;
import dev.caravan.workload.env.TooMuchText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A workload joins an allocation, the version of the job that it runs and its node, which is all that its registrations
 * depend on.
 */
public record Workload(Job job, Allocation allocation, Node node) {
    /** The same workload with a status that need not be committed yet. */
    public Workload withStatus(Map<String, TaskState> taskStates, @Nullable NetworkStatus networkStatus) {
        return new Workload(job, allocation.withTaskStates(taskStates).withNetworkStatus(networkStatus), node);
    }

    public TaskGroup group() {
        return TaskEnvironment.groupOf(job, allocation);
    }

    /** Whether the allocation wants anything registered. It needs no job, so it can spare a caller fetching one. */
    public static boolean isServing(Allocation allocation) {
        return allocation.isLive()
                && (allocation.groupServing()
                        || allocation.taskStates().values().stream().anyMatch(TaskState::serving));
    }

    /**
     * What is to be registered now: the services of the group and the tasks that serve, while the allocation lives. A
     * proxy is configured through its registration, so its task serves from before its start.
     */
    public Resolution registrations() {
        if (!isServing(allocation)) {
            return Resolution.NONE;
        }
        var parts = new ArrayList<Resolution>();
        if (allocation.groupServing() || group().tasks().stream().anyMatch(MeshTask::isProxy)) {
            Resolution all = groupServices();
            parts.add(new Resolution(all.services().stream().filter(this::isDue).toList(), all.unresolved()));
        }
        group().tasks().stream().filter(this::serves).forEach(task -> parts.add(servicesOf(task)));
        return Resolution.join(parts);
    }

    /** Why the service has its address, in words. */
    public String addressReason(Registration service) {
        if (service.mesh() instanceof MeshRole.Sidecar) {
            return "a sidecar is reached at the port that was added for it";
        }
        String task = service.task();
        List<Service> written = task == null
                ? group().services()
                : group().task(task).map(Task::services).orElse(List.of());
        return DeclaredService.of(task, written).stream()
                .filter(it -> ServiceId.of(allocation.id(), it.key()).equals(service.id()))
                .findFirst()
                .map(DeclaredService::service)
                .map(it -> it.address().isEmpty()
                        ? new AddressRule(allocation, node, task).reason(it.addressMode())
                        : "the service sets its own address")
                .orElse("");
    }

    /** The group-level services, serving or not. Ask once the group's network is in the status. */
    public Resolution groupServices() {
        List<Service> services = group().services();
        return services.isEmpty()
                ? Resolution.NONE
                : resolve(null, services, () -> TaskEnvironment.ofGroup(job, allocation, node));
    }

    /** A task's services, serving or not. */
    public Resolution taskServices(String task) {
        return group().task(task).map(this::servicesOf).orElse(Resolution.NONE);
    }

    /**
     * Returns the variables that a task's node must report, because its registrations use them and nobody else knows
     * them. A script's command line is not among those, since the agent runs it. What was reported for this run stands,
     * whatever a template has come to say since.
     *
     * @param actual the variables that the task has on its node
     */
    public Map<String, String> serviceVariables(Task task, TaskEnvironment actual) {
        Map<String, String> reported = stateOf(task).serviceVariables();
        TaskEnvironment known = environmentOf(task);
        var used = new TreeMap<String, String>();
        TaskEnvironment noting = known.preferring(name -> {
            Optional<String> value = Optional.ofNullable(reported.get(name)).or(() -> actual.lookup(name));
            if (value.isPresent() && !value.equals(known.lookup(name))) {
                used.put(name, value.get());
            }
            return value;
        });
        resolve(task.name(), task.services(), () -> noting);
        if (allocation.isCanary()) {
            // A promotion changes the registration without waiting for the node.
            new Workload(job, allocation.withDeploymentStatus(null), node)
                    .resolve(task.name(), task.services(), () -> noting);
        }
        return Collections.unmodifiableMap(used);
    }

    private boolean isDue(Registration ofGroup) {
        return ofGroup.mesh() instanceof MeshRole.Proxy proxy
                ? proxy.part().taskIn(group()).filter(this::serves).isPresent()
                : allocation.groupServing();
    }

    private boolean serves(Task task) {
        return stateOf(task).serving();
    }

    private TaskState stateOf(Task task) {
        return allocation.taskStates().getOrDefault(task.name(), TaskState.PENDING);
    }

    private Resolution servicesOf(Task task) {
        if (task.services().isEmpty()) {
            return Resolution.NONE;
        }
        Map<String, String> reported = stateOf(task).serviceVariables();
        return resolve(
                task.name(),
                task.services(),
                () -> environmentOf(task).preferring(name -> Optional.ofNullable(reported.get(name))));
    }

    /** What anyone can work out of a task's variables, without its node. */
    private TaskEnvironment environmentOf(Task task) {
        return TaskEnvironment.of(job, allocation, node, task, TaskFolders.ISOLATED);
    }

    private Resolution resolve(@Nullable String task, List<Service> services, Supplier<TaskEnvironment> environment) {
        List<DeclaredService> declared = DeclaredService.of(task, services);
        try {
            var resolver =
                    new ServiceResolver(this, environment.get().metered(), new AddressRule(allocation, node, task));
            return Resolution.join(declared.stream().map(resolver::resolve).toList());
        } catch (TooMuchText e) {
            return new Resolution(
                    List.of(),
                    declared.stream()
                            .map(it -> new Resolution.Unresolved(
                                    ServiceId.of(allocation.id(), it.key()),
                                    it.service().provider(),
                                    it.service().name(),
                                    task,
                                    String.valueOf(e.getMessage())))
                            .toList());
        }
    }
}
