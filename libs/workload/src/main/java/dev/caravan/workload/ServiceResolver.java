package dev.caravan.workload;

import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.workload.address.AddressRule;
import dev.caravan.workload.address.Endpoint;
import dev.caravan.workload.address.Unresolvable;
import dev.caravan.workload.env.TaskEnvironment;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The service resolver interpolates a service once, then applies the address rule to it and to its checks. */
record ServiceResolver(Workload workload, TaskEnvironment environment, AddressRule addresses) {
    /** A script's result stands this much longer than it takes to get the next, so an agent can restart unnoticed. */
    private static final Duration TTL_SLACK = Duration.ofSeconds(30);

    private static final Pattern NOT_IN_A_URL = Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w\\-.~:/?@!$&'()*+,;=%]");

    Resolution resolve(DeclaredService declared) {
        Service service = declared.service();
        ServiceId id = ServiceId.of(workload.allocation().id(), declared.key());
        String name = environment.interpolate(service.name());
        try {
            return new Resolution(inMesh(declared, registration(declared, id, name)), List.of());
        } catch (Unresolvable e) {
            var unresolved = new Resolution.Unresolved(id, service.provider(), name, declared.task(), e.reason());
            return new Resolution(List.of(), List.of(unresolved));
        }
    }

    private List<Registration> inMesh(DeclaredService declared, Registration plain) throws Unresolvable {
        Connect connect = declared.service().connect();
        MeshTask part = MeshTask.of(declared.service()).orElse(null);
        if (connect == null || part == null) {
            return List.of(plain);
        }

        if (connect.sidecarService() != null) {
            Registration sidecar = new SidecarResolver(workload, environment, addresses)
                    .sidecar(declared, part, connect.sidecarService(), plain);
            refuse(CatalogLimits.meta(sidecar.meta()).stream());
            return List.of(plain, sidecar);
        }
        return List.of(
                connect.gateway() != null
                        ? new GatewayResolver(workload, environment, addresses)
                                .gateway(declared.service(), part, connect.gateway(), plain)
                        : RegistrationBuilder.builder(plain)
                                .mesh(new MeshRole.Native())
                                .build());
    }

    private Registration registration(DeclaredService declared, ServiceId id, String name) throws Unresolvable {
        Service service = declared.service();
        boolean canary = workload.allocation().isCanary();
        var tags = canary && !service.canaryTags().isEmpty() ? service.canaryTags() : service.tags();
        var meta = environment.interpolate(
                canary && !service.canaryMeta().isEmpty() ? service.canaryMeta() : service.meta());
        refuse(CatalogLimits.interpolatedName(name, declared.task() == null).stream());
        if (service.provider() == Provider.CONSUL) {
            refuse(CatalogLimits.meta(meta).stream());
        }
        String port = environment.interpolate(service.portLabel());
        Endpoint endpoint = service.address().isEmpty()
                ? addresses.endpoint(service.addressMode(), port)
                : addresses.explicit(environment.interpolate(service.address()), port);
        var checks = new ArrayList<ResolvedCheck>();
        for (var keyed : declared.checks()) {
            checks.add(check(declared, keyed.key(), keyed.check()));
        }
        return new Registration(
                id,
                service.provider(),
                declared.task(),
                name,
                endpoint,
                environment.interpolate(tags),
                meta,
                taggedAddresses(service, endpoint.port()),
                service.weights(),
                service.enableTagOverride(),
                service.kind(),
                List.copyOf(checks),
                MeshRole.NONE);
    }

    private Map<String, Endpoint> taggedAddresses(Service service, int port) throws Unresolvable {
        var tagged = new TreeMap<String, Endpoint>();
        if (service.address().isEmpty()) {
            addresses.ipv6Beside(service.addressMode()).ifPresent(it -> tagged.put("lan_ipv6", Endpoint.of(it, port)));
        }
        for (var entry : environment.interpolate(service.taggedAddresses()).entrySet()) {
            tagged.put(
                    entry.getKey(),
                    Endpoint.parse(entry.getValue(), port)
                            .orElseThrow(() -> new Unresolvable("tagged_addresses." + entry.getKey() + " is \""
                                    + entry.getValue() + "\", which is not an address")));
        }
        return Collections.unmodifiableMap(tagged);
    }

    private ResolvedCheck check(DeclaredService declared, CheckKey key, Check check) throws Unresolvable {
        String name = environment.interpolate(check.name());
        try {
            return new ResolvedCheck(
                    key,
                    CheckId.of(workload.allocation().id(), key),
                    name,
                    environment.interpolate(check.notes()),
                    probe(declared, check),
                    check);
        } catch (Unresolvable e) {
            throw new Unresolvable("check \"" + name + "\": " + e.reason());
        }
    }

    private Probe probe(DeclaredService declared, Check check) throws Unresolvable {
        var tls = new Probe.Tls(environment.interpolate(check.tlsServerName()), check.tlsSkipVerify());
        return switch (check.type()) {
            case HTTP -> http(target(declared.service(), check), check, tls);
            case TCP -> new Probe.Tcp(target(declared.service(), check));
            case GRPC ->
                new Probe.Grpc(
                        target(declared.service(), check),
                        environment.interpolate(check.grpcService()),
                        check.grpcUseTls(),
                        tls);
            case SCRIPT ->
                new Probe.Script(
                        scriptTask(declared, check),
                        Stream.concat(Stream.of(check.command()), check.args().stream())
                                .toList(),
                        check.interval().plus(check.timeout()).plus(TTL_SLACK));
        };
    }

    private Endpoint target(Service service, Check check) throws Unresolvable {
        String port = environment.interpolate(check.portLabel().isEmpty() ? service.portLabel() : check.portLabel());
        if (port.isEmpty()) {
            throw new Unresolvable("it needs a port: set port on the check or on its service");
        }
        if (check.addressMode() != null) {
            return addresses.endpoint(check.addressMode(), port);
        }
        return service.address().isEmpty()
                ? addresses.endpoint(addresses.checkMode(service.addressMode(), port), port)
                : addresses.explicit(environment.interpolate(service.address()), port);
    }

    private Probe http(Endpoint target, Check check, Probe.Tls tls) throws Unresolvable {
        String path = environment.interpolate(check.path());
        String scheme = check.protocol().isEmpty() ? "http" : environment.interpolate(check.protocol());
        var headers = new TreeMap<String, List<String>>();
        check.header()
                .forEach((name, values) -> headers.put(environment.interpolate(name), environment.interpolate(values)));
        try {
            return new Probe.Http(
                    new URI(scheme + "://" + target.authority() + (path.startsWith("/") ? "" : "/") + escaped(path)),
                    environment.interpolate(check.method()),
                    Collections.unmodifiableMap(headers),
                    environment.interpolate(check.body()),
                    tls);
        } catch (URISyntaxException e) {
            throw new Unresolvable("its protocol and path make no URL: " + e.getReason());
        }
    }

    /** Escapes what a URL cannot hold, and leaves what is escaped already. */
    private static String escaped(String path) {
        var percent = HexFormat.of().withPrefix("%").withUpperCase();
        return NOT_IN_A_URL
                .matcher(path)
                .replaceAll(found -> percent.formatHex(found.group().getBytes(StandardCharsets.UTF_8)));
    }

    private String scriptTask(DeclaredService declared, Check check) throws Unresolvable {
        List<Task> tasks = workload.group().tasks();
        String onlyTask = tasks.size() == 1 ? tasks.getFirst().name() : "";
        String owner = declared.task() == null ? "" : declared.task();
        return Stream.of(
                        environment.interpolate(check.taskName()),
                        owner,
                        environment.interpolate(declared.service().taskName()),
                        onlyTask)
                .filter(name -> !name.isEmpty())
                .findFirst()
                .filter(name -> workload.group().task(name).isPresent())
                .orElseThrow(() -> new Unresolvable("set task to the name of the task that is to run the script"));
    }

    private static void refuse(Stream<String> problems) throws Unresolvable {
        String all = problems.collect(Collectors.joining("; "));
        if (!all.isEmpty()) {
            throw new Unresolvable(all);
        }
    }
}
