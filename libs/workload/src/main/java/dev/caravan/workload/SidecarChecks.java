package dev.caravan.workload;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckBuilder;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.json.Digest;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.model.outline.DeclaredCheck;
import dev.caravan.workload.address.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Sidecar checks are those that a proxy has though no job declares them. */
public final class SidecarChecks {
    /** The agent's verdict on a proxy's listeners. */
    public static final String READY = "Proxy ready";

    private static final String LISTENING = "Connect Sidecar Listening";

    /** Consul puts a check's first run at a random moment of its interval, and until then the proxy gets no traffic. */
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private SidecarChecks() {}

    public static CheckKey readyKey(MeshTask part) {
        return key(part, "ready");
    }

    /** Those that a deployment waits for. An alias only repeats checks that count, or not, for themselves. */
    static List<DeclaredCheck> declared(TaskGroup group, Service service) {
        var checks = new ArrayList<DeclaredCheck>();
        MeshTask.of(service)
                .ifPresent(part -> part.taskIn(group).filter(MeshTask::isProxy).ifPresent(task -> {
                    // The agent withdraws its verdict when the task exits, so none stands from an earlier run.
                    checks.add(declared(readyKey(part), READY, service, task, Provider.NOMAD, Duration.ZERO));
                    Connect connect = service.connect();
                    SidecarService sidecar = connect == null ? null : connect.sidecarService();
                    if (sidecar != null && !sidecar.disableDefaultTcpCheck()) {
                        checks.add(declared(key(part, "tcp"), LISTENING, service, task, Provider.CONSUL, INTERVAL));
                    }
                }));
        return checks;
    }

    static ResolvedCheck listening(AllocId allocation, MeshTask part, Endpoint endpoint) {
        return resolved(allocation, key(part, "tcp"), LISTENING, new Probe.Tcp(endpoint));
    }

    static ResolvedCheck alias(AllocId allocation, MeshTask part, ServiceId service) {
        return resolved(
                allocation, key(part, "alias"), "Connect Sidecar Aliasing " + service, new Probe.Alias(service));
    }

    /** Stands in for the alias while the service is not registered: Consul 1.7 passes an alias of nothing. */
    static ResolvedCheck withheld(AllocId allocation, MeshTask part) {
        return resolved(allocation, key(part, "wait"), "Service behind the sidecar runs", new Probe.Withheld());
    }

    private static CheckKey key(MeshTask part, String purpose) {
        return new CheckKey(Digest.ofValue(part.kind()).substring(0, DeclaredService.KEY_LENGTH) + "-" + purpose);
    }

    private static DeclaredCheck declared(
            CheckKey key, String name, Service service, Task task, Provider provider, Duration interval) {
        return new DeclaredCheck(
                key, name, service.name(), task.name(), provider, OnUpdate.REQUIRE_HEALTHY, interval, interval, false);
    }

    private static ResolvedCheck resolved(AllocId allocation, CheckKey key, String name, Probe probe) {
        Check check = CheckBuilder.builder()
                .name(name)
                .type(CheckType.TCP)
                .portLabel("")
                .interval(INTERVAL)
                .timeout(INTERVAL)
                .path("")
                .protocol("")
                .method("")
                .header(Map.of())
                .body("")
                .command("")
                .args(List.of())
                .taskName("")
                .grpcService("")
                .tlsServerName("")
                .initialStatus("")
                .notes("")
                .onUpdate(OnUpdate.REQUIRE_HEALTHY)
                .advertise("")
                .build();
        return new ResolvedCheck(key, CheckId.of(allocation, key), name, "", probe, check);
    }
}
