package dev.caravan.agent.mesh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.mesh.relay.ConsulPort;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This class knows the node's Consul agent: what it last said of itself, and where the Consul relay finds it. */
final class LocalConsul {
    final ConsulPort grpc = new ConsulPort("gRPC");
    final ConsulPort http = new ConsulPort("HTTP");

    private final ConsulAgentClient client;
    private final MeshSettings settings;
    private final Path file;
    private volatile @Nullable ConsulFacts facts;
    private volatile boolean answers;

    /** @param file keeps the facts across restarts, so that an outage does not change what the node offers */
    LocalConsul(ConsulAgentClient client, MeshSettings settings, Path file) {
        this.client = client;
        this.settings = settings;
        this.file = file;
        facts = Stored.read(file, ConsulFacts.class).value().orElse(null);
        updatePorts();
    }

    ConsulAgentClient client() {
        return client;
    }

    Optional<ConsulFacts> facts() {
        return Optional.ofNullable(facts);
    }

    /** Returns whether Consul answered the last {@link #refresh}. */
    boolean answers() {
        return answers;
    }

    void refresh() throws InterruptedException {
        try {
            JsonNode self = client.get("/v1/agent/self");
            ConsulFacts latest = ConsulFacts.of(self, serversHaveConnect(self));
            answers = true;
            if (!latest.equals(facts)) {
                facts = latest;
                Disk.replaceDurably(file, Json.bytes(latest));
            }
        } catch (IOException away) {
            answers = false;
        }
        updatePorts();
    }

    /** Returns -1 if there is no gRPC port that proxies can use. */
    int grpcPort() {
        return settings.grpcAddress()
                .map(InetSocketAddress::getPort)
                .or(() -> facts().map(it ->
                        settings.grpcCaFile().isPresent() && it.grpcTlsPort() > 0 ? it.grpcTlsPort() : it.grpcPort()))
                .filter(port -> port > 0)
                .orElse(-1);
    }

    /** Before Consul 1.14, {@code connect.enabled} is a setting of the servers, and a client need not repeat it. */
    private boolean serversHaveConnect(JsonNode self) throws InterruptedException {
        if (self.at("/Config/Server").asBoolean()
                || self.at("/DebugConfig/ConnectEnabled").asBoolean()) {
            return false;
        }
        try {
            return !client.get("/v1/connect/ca/roots").path("Roots").isEmpty();
        } catch (IOException e) {
            boolean off = String.valueOf(e.getMessage()).contains("Connect must be enabled");
            return !off && facts().filter(ConsulFacts::connect).isPresent();
        }
    }

    /** Names are looked up here, because the relay's thread must not wait. */
    private void updatePorts() {
        URI url = client.url();
        int httpPort = url.getPort() > 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
        int limit = facts().map(ConsulFacts::connectionsForTheMesh).orElse(Integer.MAX_VALUE);
        http.moveTo(new ConsulPort.Endpoint(new InetSocketAddress(url.getHost(), httpPort), limit));
        String host =
                settings.grpcAddress().map(InetSocketAddress::getHostString).orElse(url.getHost());
        int port = grpcPort();
        grpc.moveTo(port < 0 ? null : new ConsulPort.Endpoint(new InetSocketAddress(host, port), Integer.MAX_VALUE));
    }
}
