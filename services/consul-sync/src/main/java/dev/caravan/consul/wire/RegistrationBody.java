package dev.caravan.consul.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.consul.diff.ConsulWrite;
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
        body.put("ID", service.id().value());
        body.put("Name", service.name());
        put(body, "Kind", service.kind());
        putEndpoint(body, service.endpoint());
        write.tags().forEach(body.putArray("Tags")::add);
        write.entry().meta().forEach(body.putObject("Meta")::put);
        put(body, "EnableTagOverride", service.enableTagOverride());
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
        put(body, "Name", check.name());
        body.put("Notes", WantedService.notes(check));
        put(body, "Status", declared.initialStatus());
        put(body, "SuccessBeforePassing", declared.successBeforePassing());
        put(body, "FailuresBeforeCritical", declared.failuresBeforeCritical());
        put(body, "FailuresBeforeWarning", declared.failuresBeforeWarning());
        if (check.probe() instanceof Probe.Http
                || check.probe() instanceof Probe.Tcp
                || check.probe() instanceof Probe.Grpc) {
            put(body, "Interval", declared.interval());
            put(body, "Timeout", declared.timeout());
        }
        switch (check.probe()) {
            case Probe.Http http -> {
                body.put("HTTP", http.url().toString());
                put(body, "Method", http.method());
                put(body, "Body", http.body());
                http.headers()
                        .forEach((name, values) ->
                                values.forEach(body.withObjectProperty("Header").putArray(name)::add));
                putTls(body, http.tls());
            }
            case Probe.Tcp(var endpoint) -> body.put("TCP", endpoint.authority());
            case Probe.Grpc grpc -> {
                body.put("GRPC", grpc.endpoint().authority() + (grpc.service().isEmpty() ? "" : "/" + grpc.service()));
                put(body, "GRPCUseTLS", grpc.useTls());
                putTls(body, grpc.tls());
            }
            case Probe.Script script -> put(body, "TTL", script.ttl());
            case Probe.Alias(var service) -> body.put("AliasService", service.value());
            case Probe.Withheld _ -> put(body, "TTL", Duration.ofDays(365));
        }
    }

    private static void putEndpoint(ObjectNode body, Endpoint endpoint) {
        body.put("Address", endpoint.host().toString()).put("Port", endpoint.port());
    }

    private static void putTls(ObjectNode body, Probe.Tls tls) {
        put(body, "TLSServerName", tls.serverName());
        put(body, "TLSSkipVerify", tls.skipVerify());
    }

    private static void put(ObjectNode body, String field, String value) {
        if (!value.isEmpty()) {
            body.put(field, value);
        }
    }

    private static void put(ObjectNode body, String field, boolean value) {
        if (value) {
            body.put(field, true);
        }
    }

    private static void put(ObjectNode body, String field, int value) {
        if (value != 0) {
            body.put(field, value);
        }
    }

    private static void put(ObjectNode body, String field, Duration value) {
        if (!value.isZero()) {
            body.put(field, Math.max(1, value.toMillis()) + "ms");
        }
    }
}
