package dev.caravan.agent.mesh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.job.Job;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.workload.MeshRole;
import dev.caravan.workload.Registration;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The proxy hook starts a sidecar or a gateway once Consul can configure it, and then has it watched. */
final class ProxyHook implements TaskHook {
    static final String LIMIT_REACHED = "Mesh Limit Reached";

    private static final Duration RETRY = Duration.ofSeconds(1);

    private final MeshServices mesh;
    private final TaskContext task;
    private final MeshTask part;
    private final ProxyProgram program;
    private final ProxyWatchdog watchdog;
    private volatile @Nullable Registration service;
    private volatile @Nullable Job resolvedFrom;
    private volatile CompletableFuture<Boolean> permit = CompletableFuture.completedFuture(true);

    ProxyHook(MeshServices mesh, TaskContext task, MeshTask part, ProxyProgram program) {
        this.mesh = mesh;
        this.task = task;
        this.part = part;
        this.program = program;
        watchdog = new ProxyWatchdog(mesh, task, part, () -> permit.complete(true));
    }

    @Override
    public void prepare() throws HookFailure, IOException, InterruptedException {
        service = find().orElseThrow(() -> HookFailure.permanent("Setup Failure", unresolved()));
        JsonNode config = awaitRegistered(known()).at("/Proxy/Config");
        ConsulFacts consul = awaitConnections();
        String token = mesh.tokenFor(task);
        task.setVariables(program.configure(task, new ProxyProgram.Start(known(), config, token, consul)));
        permit = mesh.admission.awaitStartPermit();
    }

    @Override
    public Launch adjust(Launch launch) {
        return program.adjust(launch, known());
    }

    @Override
    public void resume() throws HookFailure {
        service = find().orElseThrow(() -> HookFailure.retryable("Setup Failure", unresolved()));
        // The proxy runs already, whatever the limit is now.
        mesh.admission.reserve(this, program.httpConnections(), Integer.MAX_VALUE);
        started();
    }

    @Override
    public void started() {
        watchdog.start(this::ports, program.inspector(mesh, task, known()));
    }

    @Override
    public void exited() {
        permit.complete(true);
        watchdog.stop();
    }

    @Override
    public void close(CloseReason why) {
        permit.complete(true);
        watchdog.close();
        mesh.admission.release(this);
    }

    /** Resolving costs far more than looking at the listeners, so it is done again only for a changed job. */
    private List<Integer> ports() {
        Job job = task.job();
        if (!Objects.equals(job, resolvedFrom)) {
            service = find().orElse(known());
            resolvedFrom = job;
        }
        return ((MeshRole.Proxy) known().mesh()).ports();
    }

    private Registration known() {
        return Objects.requireNonNull(service, "the proxy was neither prepared nor resumed");
    }

    private String unresolved() {
        return "The service " + part.service() + " cannot be registered";
    }

    private Optional<Registration> find() {
        return task.workload().groupServices().services().stream()
                .filter(service -> service.mesh() instanceof MeshRole.Proxy proxy
                        && proxy.part().equals(part))
                .findFirst();
    }

    /**
     * The cluster's word that the proxy is registered says when to ask, so that a burst of proxies does not poll
     * Consul.
     */
    private JsonNode awaitRegistered(Registration service) throws InterruptedException {
        Instant began = Instant.now();
        Instant deadline = began.plus(mesh.settings.configurationDeadline());
        for (; ; Thread.sleep(ProxyRecovery.pollInterval(Duration.between(began, Instant.now())))) {
            Registrations confirmed = task.allocation().registrations();
            boolean overdue = Instant.now().isAfter(deadline);
            if (overdue || confirmed.services().contains(service.id().value())) {
                try {
                    return mesh.consul().client().get("/v1/agent/service/" + service.id());
                } catch (IOException e) {
                    if (overdue) {
                        hold("Waiting", "Consul does not hold " + service.name() + " yet: " + whyNot(confirmed, e));
                    }
                    Thread.sleep(RETRY);
                }
            }
        }
    }

    private static String whyNot(Registrations confirmed, IOException answer) {
        if (!confirmed.refusals().isEmpty()) {
            return confirmed.refusals().getFirst().reason();
        }
        return answer instanceof ConsulAgentClient.Refused refused && refused.status() == 404
                ? "consul-sync has not registered it"
                : Objects.requireNonNullElse(answer.getMessage(), "Consul cannot be reached");
    }

    private ConsulFacts awaitConnections() throws InterruptedException {
        for (; ; Thread.sleep(RETRY)) {
            ConsulFacts consul = mesh.consul().facts().orElse(null);
            if (consul == null) {
                hold("Waiting", "Consul has not described itself yet (with ACLs, the node's token needs agent:read)");
                mesh.consul().refresh();
            } else if (mesh.admission.reserve(this, program.httpConnections(), consul.connectionsForTheMesh())) {
                return consul;
            } else {
                hold(
                        LIMIT_REACHED,
                        "The proxy waits for %d connections to Consul: other proxies have all that its limits.http_max_conns_per_client of %d leaves. Raise that"
                                .formatted(program.httpConnections(), consul.connectionLimit()));
            }
        }
    }

    private void hold(String eventType, String reason) {
        task.emitEvent(eventType, reason);
        watchdog.held(reason);
    }
}
