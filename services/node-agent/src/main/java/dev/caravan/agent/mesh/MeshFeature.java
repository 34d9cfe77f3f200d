package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.AllocContext;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.model.job.Task;
import dev.caravan.model.mesh.ConsulIdentities;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.mesh.MeshTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mesh feature gives the allocations that have a {@code connect} block their sockets, tokens and proxies. */
public final class MeshFeature implements Feature {

    private final MeshSettings settings;
    private final MeshCounts counts = new MeshCounts();
    private final Envoy envoy;
    private final BuiltInProxy builtIn;
    private volatile @Nullable MeshServices mesh;

    public MeshFeature(MeshSettings settings) {
        this.settings = settings;
        envoy = new Envoy(settings.grpcCaFile());
        builtIn = new BuiltInProxy(settings.consulBinary());
    }

    public MeshCounts counts() {
        return counts;
    }

    /** Returns how many connections the Consul relay has open to Consul. */
    public int connections() {
        MeshServices open = mesh;
        return open == null
                ? 0
                : open.consul().grpc.connections() + open.consul().http.connections();
    }

    @Override
    public Stage stage() {
        return Stage.MESH;
    }

    @Override
    public void open(FeatureHost host) {
        try {
            mesh = new MeshServices(settings, counts, host);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Map<String, String> nodeAttributes() {
        LocalConsul consul = mesh().consul();
        try {
            consul.refresh();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        var attributes = new HashMap<>(Map.of(MeshNeeds.PROXY, "envoy"));
        consul.facts().ifPresent(facts -> {
            attributes.put(MeshNeeds.CONNECT, String.valueOf(facts.connect()));
            attributes.put(MeshNeeds.GRPC, String.valueOf(consul.grpcPort()));
        });
        if (settings.proxy() == MeshSettings.Proxy.BUILTIN) {
            builtIn.describe(attributes);
            if (consul.client().url().getScheme().equals("https")) {
                attributes.put(
                        MeshNeeds.PROXY_PROBLEM, "the built-in proxy needs a caravan.node.consul.url without TLS");
            }
        }
        return attributes;
    }

    @Override
    public Task rewrite(Task task, AllocContext allocation) {
        if (!MeshTask.isProxy(task)) {
            return task;
        }
        boolean own = settings.proxy() == MeshSettings.Proxy.BUILTIN && MeshTask.isStock(task);
        return (own ? builtIn : envoy).rewrite(task, allocation.node());
    }

    @Override
    public Optional<Hook> forAllocation(AllocContext allocation) {
        boolean inMesh = allocation.group().services().stream().anyMatch(service -> service.connect() != null);
        return inMesh ? Optional.of(new ConsulSockets(mesh(), allocation)) : Optional.empty();
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        if (MeshTask.isProxy(task.task())) {
            return Optional.of(
                    new ProxyHook(mesh(), task, MeshTask.of(task.task()).orElseThrow(), programOf(task)));
        }
        return ConsulIdentities.servicesOf(task.group(), task.task()).isEmpty()
                ? Optional.empty()
                : Optional.of(new ConnectNativeHook(mesh(), task));
    }

    @Override
    public void close() {
        mesh().close();
    }

    /** The choice goes by what the task became, which outlasts a change of the node's setting. */
    private ProxyProgram programOf(TaskContext task) {
        boolean stock = task.job()
                .group(task.group().name())
                .flatMap(written -> written.task(task.task().name()))
                .filter(MeshTask::isStock)
                .isPresent();
        return stock && !task.task().driver().equals(MeshTask.STOCK_DRIVER.name()) ? builtIn : envoy;
    }

    private MeshServices mesh() {
        return Objects.requireNonNull(mesh, "the feature is not open");
    }
}
