package dev.caravan.workload;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.LinkedService;
import dev.caravan.model.job.connect.Terminating;
import dev.caravan.model.names.ServiceNameKey;
import dev.caravan.workload.env.TaskEnvironment;
import dev.caravan.workload.env.TooMuchText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This class finds the names whose traffic a job would get in Consul, as {@link ServiceNameKey}s. A terminating gateway
 * gets that of the services behind it too. A sidecar's destination is always its own service.
 */
public final class ConsulNames {
    private ConsulNames() {}

    /** Returns those that are known before the job is placed. */
    public static Set<String> declared(Job job) {
        var names = new ArrayList<String>();
        for (TaskGroup group : job.taskGroups()) {
            names.addAll(declared(job, group, null, group.services()));
            group.tasks().forEach(task -> names.addAll(declared(job, group, task, task.services())));
        }
        return keys(names.stream());
    }

    /** Returns those of all the allocation's services, whether or not they serve now. */
    public static Set<String> of(Workload workload) {
        return keys(resolutions(workload)
                .flatMap(it -> Stream.concat(
                        it.services().stream().flatMap(service -> of(service).stream()),
                        it.unresolved().stream().map(Resolution.Unresolved::service))));
    }

    /** Whether some name needs a variable that the allocation does not hold, as a template's once its task has ended. */
    public static boolean isAnyUnknown(Workload workload) {
        return resolutions(workload)
                .flatMap(it -> it.unresolved().stream())
                .anyMatch(it -> it.service().contains("${"));
    }

    public static Set<String> of(Registration service) {
        Terminating behind =
                service.mesh() instanceof MeshRole.Gateway gateway && gateway.entry() instanceof Terminating it
                        ? it
                        : null;
        return keys(Stream.concat(Stream.of(service.name()), linked(behind)));
    }

    private static List<String> declared(Job job, TaskGroup group, @Nullable Task task, List<Service> services) {
        List<Service> inConsul =
                services.stream().filter(it -> it.provider() == Provider.CONSUL).toList();
        List<String> own = inConsul.stream().map(Service::name).toList();
        if (own.stream().anyMatch(name -> name.contains("${"))) {
            try {
                own = TaskEnvironment.beforePlacement(job, group, task).interpolate(own);
            } catch (TooMuchText neverRegistered) {
                own = List.of();
            }
        }
        Stream<String> linked = inConsul.stream()
                .flatMap(it -> Stream.ofNullable(it.connect()))
                .flatMap(it -> Stream.ofNullable(it.gateway()))
                .flatMap(it -> linked(it.terminating()));
        return Stream.concat(own.stream(), linked).toList();
    }

    private static Stream<Resolution> resolutions(Workload workload) {
        return Stream.concat(
                        Stream.of(workload.groupServices()),
                        workload.group().tasks().stream().map(task -> workload.taskServices(task.name())))
                .map(it -> it.only(Provider.CONSUL));
    }

    private static Stream<String> linked(@Nullable Terminating gateway) {
        return gateway == null ? Stream.empty() : gateway.services().stream().map(LinkedService::name);
    }

    private static Set<String> keys(Stream<String> names) {
        return names.flatMap(name -> ServiceNameKey.of(name).stream()).collect(Collectors.toCollection(TreeSet::new));
    }
}
