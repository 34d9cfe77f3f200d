package dev.caravan.agent.mesh;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.connect.Upstream;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.workload.MeshRole;
import dev.caravan.workload.Registration;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The built-in proxy is {@code consul connect proxy}, which carries TCP and gets its certificate and its peers from Consul's HTTP API.
 *
 * @param name Consul's program, as a path or a name on {@code PATH}
 */
record BuiltInProxy(String name) implements ProxyProgram {
    /** Adds what a node needs to run it, or why it cannot. */
    void describe(Map<String, String> attributes) {
        Optional<Path> program = program();
        attributes.put(MeshNeeds.PROXY, MeshNeeds.BUILT_IN);
        if (program.isEmpty()) {
            attributes.put(
                    MeshNeeds.PROXY_PROBLEM,
                    "the built-in proxy needs the program " + name + ": install it, or set caravan.mesh.consul-binary");
        } else {
            attributes.put(MeshNeeds.PROXY_DRIVERS, String.join(",", drivers(program.get())));
        }
    }

    @Override
    public Task rewrite(Task task, Node node) {
        Path program = program().orElse(Path.of(name));
        List<String> drivers = drivers(program);
        String driver = drivers.stream()
                .filter(each -> node.attributes().containsKey("driver." + each))
                .findFirst()
                .orElse(drivers.getLast());
        return task.withDriver(driver).withConfig(Map.of("command", program.toString()));
    }

    @Override
    public Map<String, String> configure(TaskContext task, Start start) {
        return Map.of(
                "CONSUL_HTTP_ADDR", "unix://" + ConsulSockets.pathFor(task, ConsulSockets.HTTP),
                "CONSUL_HTTP_TOKEN", start.token(),
                "GOMAXPROCS", Envoy.setting(task.node(), "proxy_concurrency"));
    }

    /** By flags: told to follow its registration, Consul 1.7's proxy binds the node's address, which is not here. */
    @Override
    public Launch adjust(Launch launch, Registration service) {
        var sidecar = (MeshRole.Sidecar) service.mesh();
        var args = new ArrayList<>(List.of("connect", "proxy", "-service=" + sidecar.destinationName()));
        args.add("-listen="
                + address(sidecar.config().get("bind_address"), sidecar.config().get("bind_port")));
        args.add("-service-addr=" + address(sidecar.localAddress(), sidecar.localPort()));
        for (Upstream upstream : sidecar.upstreams()) {
            String type = upstream.destinationType().equals("prepared_query") ? ".query" : "";
            args.add("-upstream=" + upstream.destinationName() + type + ":"
                    + address(upstream.bindAddress(), upstream.localBindPort()));
        }
        var config = new HashMap<>(launch.config());
        config.put("args", args);
        return launch.withConfig(config);
    }

    /** It watches the roots and its certificate, and asks about each connection that it carries. */
    @Override
    public int httpConnections() {
        return 3;
    }

    private static String address(@Nullable Object host, @Nullable Object port) {
        return IpAddress.bracketed(String.valueOf(host)) + ":" + port;
    }

    /** Isolated drivers come first. Their tasks see only the system's folders of the host. */
    private static List<String> drivers(Path program) {
        boolean inSystemFolder = program.startsWith("/usr") || program.startsWith("/bin");
        return DriverType.ALL.stream()
                .filter(type -> type.hostProgram() && (inSystemFolder || !type.hasOwnRoot()))
                .sorted(Comparator.comparing(type -> !type.hasOwnRoot()))
                .map(DriverType::name)
                .toList();
    }

    private Optional<Path> program() {
        Stream<Path> candidates = name.contains("/")
                ? Stream.of(Path.of(name))
                : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .map(folder -> Path.of(folder, name));
        Optional<Path> found = candidates
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst();
        try {
            return found.isEmpty() ? found : Optional.of(found.get().toRealPath());
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
