package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.mesh.envoy.EnvoyAddress;
import dev.caravan.agent.mesh.envoy.EnvoyBootstrap;
import dev.caravan.model.job.Task;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.workload.MeshRole;
import dev.caravan.workload.Registration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * This proxy program is Envoy, or whatever a {@code sidecar_task} runs in its place. Either finds a bootstrap in its
 * secrets.
 *
 * @param caFile set if Consul's gRPC port speaks TLS
 */
record Envoy(Optional<Path> caFile) implements ProxyProgram {
    static final String ADMIN_SOCKET = "secrets/envoy_admin.sock";

    private static final String IMAGE = "docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}";
    private static final Map<String, String> DEFAULTS =
            Map.of("sidecar_image", IMAGE, "gateway_image", IMAGE, "log_level", "info", "proxy_concurrency", "1");
    private static final int FIRST_ADMIN_PORT = 19_000;

    /** Returns the node's meta value {@code connect.NAME}, or Nomad's default for it. */
    static String setting(Node node, String name) {
        return node.meta().getOrDefault("connect." + name, DEFAULTS.getOrDefault(name, ""));
    }

    /**
     * The node's meta values are filled in ahead of interpolation, since an image's name may itself hold
     * {@code ${NOMAD_envoy_version}}.
     */
    @Override
    public Task rewrite(Task task, Node node) {
        var config = new TreeMap<>(task.config());
        config.replaceAll((_, value) -> filled(value, node));
        return task.withConfig(config);
    }

    @Override
    public Map<String, String> configure(TaskContext task, Start start) throws HookFailure, IOException {
        Registration service = start.service();
        String name = service.mesh() instanceof MeshRole.Sidecar sidecar ? sidecar.destinationName() : service.name();
        EnvoyAddress admin = admin(task);
        var bootstrap = new EnvoyBootstrap(
                start.consul().speaksXdsV3(),
                service.id().value(),
                name,
                task.node().attributes().getOrDefault("consul.datacenter", ""),
                new EnvoyAddress.Pipe(ConsulSockets.pathFor(task, ConsulSockets.GRPC)),
                admin,
                start.token(),
                caFile.isPresent() ? Files.readString(caFile.get()) : "",
                Map.of(
                        "nomad.alloc_id", task.allocation().id().value(),
                        "nomad.job", task.job().name(),
                        "nomad.group", task.group().name(),
                        "nomad.namespace", task.job().namespace()),
                start.config());
        try {
            byte[] file = Json.bytes(bootstrap.document(task.environment().variables()));
            task.files().replace("secrets/envoy_bootstrap.json", file, 0644, Owner.AGENT);
        } catch (EnvoyBootstrap.BadSetting e) {
            throw HookFailure.permanent("Setup Failure", "Envoy's bootstrap cannot be written: " + e.getMessage());
        }
        var variables =
                new HashMap<>(Map.of("NOMAD_envoy_version", start.consul().envoyVersion()));
        if (admin instanceof EnvoyAddress.Inet(String host, int port)) {
            variables.put("NOMAD_ENVOY_ADMIN_ADDR_" + name, host + ":" + port);
        }
        return variables;
    }

    @Override
    public ProxyInspector inspector(MeshServices mesh, TaskContext task, Registration service) {
        return new EnvoyInspector(mesh, task, service.kind().equals("terminating-gateway"));
    }

    @Override
    public int httpConnections() {
        return 0;
    }

    /** Whoever reaches the admin interface controls the proxy, so on the host's network it gets no port. */
    static EnvoyAddress admin(TaskContext task) {
        if (task.network().isEmpty()) {
            return new EnvoyAddress.Pipe((task.hasOwnRoot() ? "/" : "") + ADMIN_SOCKET);
        }
        List<String> tasks = task.group().tasks().stream().map(Task::name).toList();
        return new EnvoyAddress.Inet(
                "127.0.0.2", FIRST_ADMIN_PORT + tasks.indexOf(task.task().name()));
    }

    private static Object filled(Object value, Node node) {
        if (value instanceof List<?> items) {
            return items.stream()
                    .filter(Objects::nonNull)
                    .map(item -> filled(item, node))
                    .toList();
        }
        if (!(value instanceof String written)) {
            return value;
        }
        String text = written;
        for (String name : DEFAULTS.keySet()) {
            text = text.replace("${meta.connect." + name + "}", setting(node, name));
        }
        return text;
    }
}
