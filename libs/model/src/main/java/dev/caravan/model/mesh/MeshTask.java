package dev.caravan.model.mesh;

import dev.caravan.model.driver.DriverType;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Gateway;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A mesh task says what a task does for a service in the mesh, as its {@code Kind} says.
 *
 * @param service the service's name as written
 */
public record MeshTask(Role role, String service) {
    public enum Role {
        SIDECAR("connect-proxy"),
        NATIVE("connect-native"),
        INGRESS("connect-ingress"),
        TERMINATING("connect-terminating"),
        MESH("connect-mesh");

        private final String prefix;

        Role(String prefix) {
            this.prefix = prefix;
        }

        public boolean isGateway() {
            return this != SIDECAR && this != NATIVE;
        }
    }

    /** The driver that a stock proxy is written for. A node with the built-in proxy puts another in its place. */
    public static final DriverType STOCK_DRIVER = DriverType.DOCKER;

    public static final String SIDECAR_IMAGE = "${meta.connect.sidecar_image}";
    public static final String GATEWAY_IMAGE = "${meta.connect.gateway_image}";
    public static final List<String> ENVOY_ARGS = List.of(
            "-c",
            "${NOMAD_SECRETS_DIR}/envoy_bootstrap.json",
            "-l",
            "${meta.connect.log_level}",
            "--concurrency",
            "${meta.connect.proxy_concurrency}",
            "--disable-hot-restart");

    public static Optional<MeshTask> of(Task task) {
        return ofKind(task.kind());
    }

    public static Optional<MeshTask> ofKind(String kind) {
        return kind.isEmpty()
                ? Optional.empty()
                : Stream.of(Role.values())
                        .filter(role -> kind.startsWith(role.prefix + ":"))
                        .map(role -> new MeshTask(role, kind.substring(role.prefix.length() + 1)))
                        .findFirst();
    }

    /** Nothing for a service outside the mesh. */
    public static Optional<MeshTask> of(Service service) {
        return Optional.ofNullable(service.connect())
                .flatMap(MeshTask::roleOf)
                .map(role -> new MeshTask(role, service.name()));
    }

    /** Whether the task runs a sidecar or a gateway. */
    public static boolean isProxy(Task task) {
        return of(task).filter(it -> it.role() != Role.NATIVE).isPresent();
    }

    /** Whether the task is a proxy whose program the job leaves to the node. */
    public static boolean isStock(Task task) {
        Map<String, Object> config = task.config();
        return isProxy(task)
                && task.driver().equals(STOCK_DRIVER.name())
                && Set.of("image", "args", "network_mode").containsAll(config.keySet())
                && List.of(SIDECAR_IMAGE, GATEWAY_IMAGE).contains(String.valueOf(config.get("image")))
                && ENVOY_ARGS.equals(config.get("args"));
    }

    public String kind() {
        return role.prefix + ":" + service;
    }

    /** The name of the injected task, and the label of its port. A label is interpolated, so it holds no variable. */
    public String label() {
        return role.prefix + "-" + service.replaceAll("[^\\w.-]", "");
    }

    /** A mesh gateway's service names its port to other datacenters. This is the one to its own. */
    public String lanLabel() {
        return label() + "-lan";
    }

    public Optional<Task> taskIn(TaskGroup group) {
        return group.tasks().stream().filter(task -> task.kind().equals(kind())).findFirst();
    }

    private static Optional<Role> roleOf(Connect connect) {
        Gateway gateway = connect.gateway();
        if (connect.sidecarService() != null) {
            return Optional.of(Role.SIDECAR);
        }
        if (gateway != null) {
            return Optional.of(
                    gateway.ingress() != null
                            ? Role.INGRESS
                            : gateway.terminating() != null ? Role.TERMINATING : Role.MESH);
        }
        return connect.connectNative() ? Optional.of(Role.NATIVE) : Optional.empty();
    }
}
