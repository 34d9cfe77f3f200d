package dev.caravan.consul.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.diff.SparseJson;
import dev.caravan.consul.diff.WantedService;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Weights;
import dev.caravan.model.json.Json;
import dev.caravan.workload.Probe;
import dev.caravan.workload.Registration;
import dev.caravan.workload.ResolvedCheck;
import dev.caravan.workload.address.Endpoint;
import java.time.Duration;

/** This class writes a service's registration. It leaves unset fields out, since Consul refuses unknown ones. */
public final class RegistrationBody {
    private RegistrationBody() {}

    public static byte[] of(ConsulWrite.Register write) {
        Registration service = write.entry().service();
        ObjectNode body = Json.MAPPER.createObjectNode();
        body.put("Kind", service.kind()).put("EnableTagOverride", service.enableTagOverride());
        SparseJson.dropUnsetMembers(body);
        body.put("ID", service.id().value()).put("Name", service.name());
        putEndpoint(body, service.endpoint());
        write.tags().forEach(body.putArray("Tags")::add);
        write.entry().meta().forEach(body.putObject("Meta")::put);

        service.taggedAddresses()
                .forEach((tag, endpoint) ->
                        putEndpoint(body.withObjectProperty("TaggedAddresses").putObject(tag), endpoint));
        Weights weights = service.weights();
        if (weights != null) {
            body.putObject("Weights").put("Passing", weights.passing()).put("Warning", weights.warning());
        }
        ProxyJson.write(service.mesh(), body);
        service.checks()
                .forEach(check -> putCheck(body.withArrayProperty("Checks").addObject(), check));
        return Json.bytes(body);
    }

    private static void putCheck(ObjectNode body, ResolvedCheck check) {
        Check declared = check.declared();
        body.put("CheckID", check.id().value());
        body.put("Name", check.name());
        body.put("Notes", WantedService.notes(check));
        body.put("Status", declared.initialStatus());
        body.put("SuccessBeforePassing", declared.successBeforePassing());
        body.put("FailuresBeforeCritical", declared.failuresBeforeCritical());
        body.put("FailuresBeforeWarning", declared.failuresBeforeWarning());
        if (check.probe() instanceof Probe.Http
                || check.probe() instanceof Probe.Tcp
                || check.probe() instanceof Probe.Grpc) {
            putDuration(body, "Interval", declared.interval());
            putDuration(body, "Timeout", declared.timeout());
        }
        switch (check.probe()) {
            case Probe.Http http -> {
                body.put("HTTP", http.url().toString());
                body.put("Method", http.method());
                body.put("Body", http.body());
                http.headers()
                        .forEach((name, values) ->
                                values.forEach(body.withObjectProperty("Header").putArray(name)::add));
                putTls(body, http.tls());
            }
            case Probe.Tcp(var endpoint) -> body.put("TCP", endpoint.authority());
            case Probe.Grpc grpc -> {
                body.put("GRPC", grpc.endpoint().authority() + (grpc.service().isEmpty() ? "" : "/" + grpc.service()));
                body.put("GRPCUseTLS", grpc.useTls());
                putTls(body, grpc.tls());
            }
            case Probe.Script script -> putDuration(body, "TTL", script.ttl());
            case Probe.Alias(var service) -> body.put("AliasService", service.value());
            case Probe.Withheld _ -> putDuration(body, "TTL", Duration.ofDays(365));
        }
        SparseJson.dropUnsetMembers(body);
    }

    private static void putEndpoint(ObjectNode body, Endpoint endpoint) {
        body.put("Address", endpoint.host().toString()).put("Port", endpoint.port());
    }

    private static void putTls(ObjectNode body, Probe.Tls tls) {
        body.put("TLSServerName", tls.serverName());
        body.put("TLSSkipVerify", tls.skipVerify());
    }

    private static void putDuration(ObjectNode body, String field, Duration value) {
        if (!value.isZero()) {
            body.put(field, Math.max(1, value.toMillis()) + "ms");
        }
    }
}
