package dev.caravan.agent.mesh;

import dev.caravan.agent.checks.ConsulAgentClient;
import dev.caravan.agent.feature.Context;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.Host;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.mesh.relay.Relay;
import dev.caravan.agent.network.ListeningPorts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the mesh's hooks on one node share. */
final class Mesh implements AutoCloseable {
    final MeshSettings settings;
    final MeshCounts counts;
    final Admission admission;
    final ServiceTokens tokens;
    final ListeningPorts listeners = new ListeningPorts();

    private final LocalConsul consul;
    private @Nullable Relay relay;

    Mesh(MeshSettings settings, MeshCounts counts, Host host) throws IOException {
        this.settings = settings;
        this.counts = counts;
        Path folder = Disk.folder(host.dataFolder().resolve("mesh"), 0700);
        var client = new ConsulAgentClient(
                host.consulUrl(), host.consulToken(), host.consulTls().load().context());
        consul = new LocalConsul(client, settings, folder.resolve("consul.json"));
        admission = new Admission(settings.startsAtOnce());
        tokens = new ServiceTokens(client, folder);
    }

    LocalConsul consul() {
        return consul;
    }

    /** Started on first use. */
    synchronized Relay relay() throws IOException {
        if (relay == null) {
            relay = new Relay();
        }
        return relay;
    }

    /** Gives the task a token for these services in {@code secrets/si_token}, and returns it. Empty without ACLs. */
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
                        damage -> task.tell(Context.NOTE_DAMAGED, damage));
            } catch (IOException e) {
                String what = "Consul gave no token for " + String.join(", ", services) + ": " + e.getMessage();
                if (e instanceof ConsulAgentClient.Refused refused && refused.status() == 403) {
                    throw HookFailure.passing("Setup Failure", what + " (the node's token needs acl = \"write\")");
                }
                task.tell("Waiting", what);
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
