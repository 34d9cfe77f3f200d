package dev.caravan.agent.mesh;

import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.HookContext;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.mesh.relay.ConsulRelay;
import dev.caravan.agent.network.ListeningPorts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The mesh services are what the mesh's hooks on one node share. */
final class MeshServices implements AutoCloseable {
    final MeshSettings settings;
    final MeshCounts counts;
    final ProxyAdmission admission;
    final ServiceTokens tokens;
    final CatalogAddresses catalog;
    final ListeningPorts listeners = new ListeningPorts();

    private final LocalConsul consul;
    private @Nullable ConsulRelay relay;

    MeshServices(MeshSettings settings, MeshCounts counts, FeatureHost host) throws IOException {
        this.settings = settings;
        this.counts = counts;
        Path folder = Disk.folder(host.dataFolder().resolve("mesh"), 0700);
        var client = new ConsulAgentClient(
                host.consulUrl(), host.consulToken(), host.consulTls().load().context());
        consul = new LocalConsul(client, settings, folder.resolve("consul.json"));
        catalog = new CatalogAddresses(client, settings.configurationDeadline().dividedBy(2));
        admission = new ProxyAdmission(settings.startsAtOnce());
        tokens = new ServiceTokens(client, folder);
    }

    LocalConsul consul() {
        return consul;
    }

    /** The Consul relay is started on first use. */
    synchronized ConsulRelay relay() throws IOException {
        if (relay == null) {
            relay = new ConsulRelay();
        }
        return relay;
    }

    /**
     * Gives the task a token for these services in {@code secrets/si_token}, and returns it. It is empty without ACLs.
     */
    String tokenFor(TaskContext task, List<String> services) throws HookFailure, IOException, InterruptedException {
        if (consul.facts().filter(ConsulFacts::acls).isEmpty()) {
            return "";
        }
        String secret = null;
        while (secret == null) {
            try {
                secret = tokens.obtain(
                        task.allocation().id(),
                        task.folder(),
                        services,
                        damage -> task.emitEvent(HookContext.NOTE_DAMAGED, damage));
            } catch (IOException e) {
                String what = "Consul gave no token for " + String.join(", ", services) + ": " + e.getMessage();
                if (e instanceof ConsulAgentClient.Refused refused && refused.status() == 403) {
                    throw HookFailure.retryable("Setup Failure", what + " (the node's token needs acl = \"write\")");
                }
                task.emitEvent("Waiting", what);
                Thread.sleep(Duration.ofSeconds(2));
            }
        }
        // The folder above is the guard: Envoy's image drops to a user of its own.
        task.files().replace("secrets/si_token", secret.getBytes(StandardCharsets.UTF_8), 0644, Owner.AGENT);
        return secret;
    }

    @Override
    public synchronized void close() {
        if (relay != null) {
            relay.close();
        }
        listeners.close();
        consul.client().close();
    }
}
