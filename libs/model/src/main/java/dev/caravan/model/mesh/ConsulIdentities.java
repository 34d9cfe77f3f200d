package dev.caravan.model.mesh;

import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;

/** This class says which identities a task logs in to Consul with. job-api signs no others, and the agent asks for these. */
public final class ConsulIdentities {
    private static final String TASK_PREFIX = "consul_";
    private static final String TASK_DEFAULT = TASK_PREFIX + "default";
    private static final String SERVICE_PREFIX = "consul-service_";

    private ConsulIdentities() {}

    public static boolean isForConsul(Identity ofTask) {
        return ofTask.name().startsWith(TASK_PREFIX);
    }

    /** Returns the name of the task's own identity, which the job need not declare. */
    public static String nameOf(Task task) {
        List<String> declared = task.identities().stream()
                .filter(ConsulIdentities::isForConsul)
                .map(Identity::name)
                .toList();
        return declared.isEmpty() || declared.contains(TASK_DEFAULT) ? TASK_DEFAULT : declared.getFirst();
    }

    /** Any template counts, since what it reads shows only as it runs. */
    public static boolean hasOwn(TaskGroup group, Task task) {
        return isShownToken(group, task) || !task.templates().isEmpty();
    }

    /** A group's {@code consul} block is not for its proxies, which have their service's token. */
    public static boolean isShownToken(TaskGroup group, Task task) {
        return task.consul() != null
                || (group.consul() != null && !MeshTask.isProxy(task))
                || task.identities().stream().anyMatch(ConsulIdentities::isForConsul);
    }

    /** Returns the services that the task acts as in the mesh: as their proxy, or natively. */
    public static List<Service> servicesOf(TaskGroup group, Task task) {
        return group.services().stream()
                .filter(service -> MeshTask.of(service)
                        .filter(part -> part.role() == MeshTask.Role.NATIVE
                                ? service.taskName().equals(task.name())
                                : part.kind().equals(task.kind()))
                        .isPresent())
                .toList();
    }

    public static String nameOf(Service service) {
        return SERVICE_PREFIX + service.name();
    }

    public static boolean areNeeded(TaskGroup group, Task task) {
        return hasOwn(group, task) || !servicesOf(group, task).isEmpty();
    }
}
