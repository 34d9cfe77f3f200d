package dev.caravan.api.features.ui;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.declare.Spelled;
import dev.caravan.workload.Probe;
import dev.caravan.workload.Registration;
import dev.caravan.workload.Resolution;
import dev.caravan.workload.ResolvedCheck;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A service instance shows what should be registered for an allocation's service, and what has been reported of it.
 *
 * @param address with its port; empty if none could be found
 * @param problem why it could not be resolved or registered, or empty
 */
public record ServiceInstance(
        String id,
        String name,
        Provider provider,
        String namespace,
        String jobId,
        AllocId allocId,
        String allocName,
        NodeId nodeId,
        String nodeName,
        Standing standing,
        String address,
        String addressReason,
        List<String> tags,
        Map<String, String> meta,
        String problem,
        List<Check> checks) {

    /** The worst comes first. */
    public enum Standing implements Spelled {
        REFUSED,
        CRITICAL,
        WARNING,
        /** Consul does not hold it yet, or a check has no result. */
        PENDING,
        PASSING
    }

    /** @param id in Consul */
    public record Check(
            String id,
            CheckKey key,
            String name,
            String probe,
            @Nullable CheckResult result) {}

    static ServiceInstance of(Registration service, String addressReason, Allocation allocation) {
        boolean inConsul = service.provider() == Provider.CONSUL;
        Registrations reported = allocation.registrations();
        Map<CheckKey, CheckResult> results = inConsul ? reported.checks() : allocation.agentChecks();
        List<Check> checks = service.checks().stream()
                .map(it -> new Check(it.id().value(), it.key(), it.name(), described(it), results.get(it.key())))
                .toList();
        String refusal = reported.refusals().stream()
                .filter(it ->
                        inConsul && it.service().equals(service.name()) && Objects.equals(it.task(), service.task()))
                .map(Registrations.Refusal::reason)
                .findFirst()
                .orElse("");
        boolean held = allocation.clientStatus() != ClientStatus.UNKNOWN
                && (!inConsul || reported.services().contains(service.id().value()));
        Standing standing = !refusal.isEmpty() ? Standing.REFUSED : !held ? Standing.PENDING : worst(checks);
        return new ServiceInstance(
                service.id().value(),
                service.name(),
                service.provider(),
                allocation.namespace(),
                allocation.jobId(),
                allocation.id(),
                allocation.name(),
                allocation.nodeId(),
                allocation.nodeName(),
                standing,
                service.endpoint().authority(),
                addressReason,
                service.tags(),
                service.meta(),
                refusal,
                checks);
    }

    static ServiceInstance of(Resolution.Unresolved service, Allocation allocation) {
        return new ServiceInstance(
                service.id().value(),
                service.service(),
                service.provider(),
                allocation.namespace(),
                allocation.jobId(),
                allocation.id(),
                allocation.name(),
                allocation.nodeId(),
                allocation.nodeName(),
                Standing.REFUSED,
                "",
                "",
                List.of(),
                Map.of(),
                service.reason(),
                List.of());
    }

    private static Standing worst(List<Check> checks) {
        return checks.stream()
                .map(Check::result)
                .map(result -> result == null
                        ? Standing.PENDING
                        : switch (result.status()) {
                            case PASSING -> Standing.PASSING;
                            case WARNING -> Standing.WARNING;
                            case CRITICAL -> Standing.CRITICAL;
                        })
                .min(Comparator.naturalOrder())
                .orElse(Standing.PASSING);
    }

    /** Without a query string, arguments or the values in a path, which may hold a secret. */
    private static String described(ResolvedCheck check) {
        String written = check.declared().path().replaceFirst("(?s)\\?.*", "");
        return switch (check.probe()) {
            case Probe.Http http ->
                (http.method().isEmpty() ? "GET" : http.method()) + " "
                        + http.url().getScheme() + "://" + http.url().getRawAuthority()
                        + (written.contains("${")
                                ? written.replaceFirst("^/?", "/")
                                : http.url().getRawPath());
            case Probe.Tcp tcp -> "TCP " + tcp.endpoint().authority();
            case Probe.Grpc grpc -> "gRPC " + grpc.endpoint().authority();
            case Probe.Script script -> "a script in task " + script.task();
            case Probe.Alias _ -> "the checks of the service behind this sidecar";
            case Probe.Withheld _ -> "keeps it out of rotation";
        };
    }
}
