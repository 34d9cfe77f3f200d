package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.AllocContext;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.OpenFolder;
import dev.caravan.agent.mesh.relay.ConsulPort;
import dev.caravan.agent.mesh.relay.RelayFailure;
import dev.caravan.agent.mesh.relay.RelaySocket;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The Consul sockets are an allocation's way to Consul. The two are in {@code alloc/tmp}, and so need no route out of
 * its network.
 */
final class ConsulSockets implements Hook {
    static final String GRPC = "consul_grpc.sock";
    static final String HTTP = "consul_http.sock";

    /** The kernel takes no longer path for a socket. */
    private static final int LONGEST_PATH = 107;

    private final MeshServices mesh;
    private final AllocContext allocation;
    private final List<RelaySocket> sockets = new CopyOnWriteArrayList<>();

    ConsulSockets(MeshServices mesh, AllocContext allocation) {
        this.mesh = mesh;
        this.allocation = allocation;
    }

    /** Returns a socket's path as the task can dial it. A task without a root of its own starts in its folder. */
    static String pathFor(TaskContext task, String name) {
        Path shared = task.hasOwnRoot()
                ? Path.of("/alloc")
                : task.folder().allocation().shared();
        String whole = shared.resolve("tmp").resolve(name).toString();
        return whole.getBytes(StandardCharsets.UTF_8).length <= LONGEST_PATH ? whole : "../alloc/tmp/" + name;
    }

    @Override
    public void prepare() throws HookFailure {
        allocation.provide(ConsulSockets.class, this);
        open(GRPC, mesh.consul().grpc);
        open(HTTP, mesh.consul().http);
    }

    @Override
    public void resume() throws HookFailure {
        prepare();
    }

    @Override
    public void close(CloseReason why) {
        sockets.forEach(RelaySocket::close);
    }

    void disconnect() {
        sockets.forEach(RelaySocket::disconnect);
    }

    /** Describes what the Consul relay has seen, as a clue to whose fault a silence is. */
    String describeTraffic() {
        long sent = sockets.stream().mapToLong(RelaySocket::sent).sum();
        long received = sockets.stream().mapToLong(RelaySocket::received).sum();
        return sockets.stream()
                .flatMap(socket -> socket.failure().stream())
                .map(RelayFailure::message)
                .findFirst()
                .orElse(
                        sent == 0
                                ? "it has asked nothing of Consul through the agent's relay"
                                : "the allocation has sent Consul " + sent + " bytes and received " + received);
    }

    private void open(String name, ConsulPort target) throws HookFailure {
        try {
            sockets.add(mesh.relay().serve(bind(name), target, this::reportFailure));
        } catch (IOException e) {
            RelayFailure failure = RelayFailure.of(e, target);
            throw HookFailure.retryable(
                    "Setup Failure",
                    "The socket alloc/tmp/" + name + " cannot be made: "
                            + (failure.kind() == RelayFailure.Kind.FILE_DESCRIPTORS ? failure.message() : e));
        }
    }

    /** Consul's absence is told only where it keeps a proxy from being ready. */
    private void reportFailure(RelayFailure failure) {
        if (failure.kind() != RelayFailure.Kind.UNREACHABLE) {
            allocation.emitEvent(ProxyHook.LIMIT_REACHED, "The way to Consul is blocked: " + failure.message());
        }
    }

    /** The socket is bound through a short link, in a folder that no task can change, and then moved into place. */
    private ServerSocketChannel bind(String name) throws IOException {
        Path root = allocation.folder().root();
        Path detour = Files.createTempDirectory("caravan-");
        var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try (var from = OpenFolder.at(root);
                var to = OpenFolder.below(root, allocation.folder().shared().resolve("tmp"))) {
            Path temporary = Files.createSymbolicLink(detour.resolve("a"), root).resolve("." + name);
            Files.deleteIfExists(temporary);
            socket.bind(UnixDomainSocketAddress.of(temporary), 1024);
            Files.setAttribute(temporary, "unix:mode", 0666);
            from.move(temporary.getFileName(), to, Path.of(name));
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        } finally {
            Files.deleteIfExists(detour.resolve("a"));
            Files.delete(detour);
        }
    }
}
