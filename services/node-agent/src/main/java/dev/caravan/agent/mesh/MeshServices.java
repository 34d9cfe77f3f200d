package dev.caravan.agent.mesh;

import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.consul.ServiceConsulTokens;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.mesh.relay.ConsulRelay;
import dev.caravan.agent.network.ListeningPorts;
import dev.caravan.model.job.Service;
import dev.caravan.model.mesh.ConsulIdentities;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mesh services are what the mesh's hooks on one node share. */
final class MeshServices implements AutoCloseable {
    final MeshSettings settings;
    final MeshCounts counts;
    final ProxyAdmission admission;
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
     * Gives the task the token of its first service in {@code secrets/si_token}, and returns it. It is empty without
     * ACLs. A token stands for one service, so each further one has a file of its own.
     */
    String tokenFor(TaskContext task) throws IOException, InterruptedException {
        if (consul.facts().filter(facts -> !facts.acls()).isPresent()) {
            return "";
        }
        ServiceConsulTokens tokens = task.find(ServiceConsulTokens.class).orElseThrow();
        List<Service> services = ConsulIdentities.servicesOf(task.group(), task.task());
        for (int i = 0; i < services.size(); i++) {
            Optional<String> token = tokens.await(services.get(i));
            if (token.isEmpty()) {
                return "";
            }
            // The folder above is the guard: Envoy's image drops to a user of its own.
            String file = "secrets/si_token" + (i == 0 ? "" : "_" + (i + 1));
            task.files().replace(file, token.get().getBytes(StandardCharsets.UTF_8), 0644, Owner.AGENT);
        }
        return heldToken(task);
    }

    /** Returns what {@link #tokenFor} last did, without asking Consul. */
    static String heldToken(TaskContext task) {
        return ConsulIdentities.servicesOf(task.group(), task.task()).stream()
                .findFirst()
                .flatMap(task.find(ServiceConsulTokens.class).orElseThrow()::held)
                .orElse("");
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
