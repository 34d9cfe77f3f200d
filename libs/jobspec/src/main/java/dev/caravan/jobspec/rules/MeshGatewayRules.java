package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.GatewayProxy;
import dev.caravan.model.job.connect.GatewayTls;
import dev.caravan.model.job.connect.Ingress;
import dev.caravan.model.job.connect.IngressListener;
import dev.caravan.model.job.connect.IngressService;
import dev.caravan.model.job.connect.LinkedService;
import dev.caravan.model.job.connect.Terminating;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** These rules validate a gateway, and the configuration entry that Consul is to accept for it. */
final class MeshGatewayRules extends BlockRules {
    MeshGatewayRules(JobFindings findings) {
        super(findings);
    }

    void check(Service service, Gateway gateway) {
        if (Stream.of(gateway.ingress(), gateway.terminating(), gateway.mesh())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            findings.problem(gateway, "", "needs exactly one of ingress, terminating and mesh");
        } else if (gateway.ingress() != null) {
            ingress(gateway.ingress());
        } else if (gateway.terminating() != null) {
            terminating(gateway.terminating());
        } else {
            require(!service.portLabel().isEmpty(), service, "PortLabel", "is required for a mesh gateway");
        }
        GatewayProxy proxy = gateway.proxy();
        if (proxy != null) {
            require(
                    List.of("", "STRICT_DNS", "LOGICAL_DNS").contains(proxy.envoyDnsDiscoveryType()),
                    proxy,
                    "EnvoyDNSDiscoveryType",
                    "must be STRICT_DNS or LOGICAL_DNS");
            proxy.envoyGatewayBindAddresses().values().forEach(bind -> required(bind.address(), bind, "Address"));
        }
    }

    private void ingress(Ingress ingress) {
        require(!ingress.listeners().isEmpty(), ingress, "Listeners", "an ingress gateway needs a listener");
        distinct(ingress.listeners(), listener -> String.valueOf(listener.port()), "Port", "listener port");
        for (IngressListener listener : ingress.listeners()) {
            require(listener.port() > 0, listener, "Port", "is required");
            require(
                    List.of("tcp", "http", "http2", "grpc").contains(listener.protocol()),
                    listener,
                    "Protocol",
                    "must be tcp, http, http2 or grpc");
            boolean tcp = listener.protocol().equals("tcp");
            require(!listener.services().isEmpty(), listener, "Services", "a listener needs a service");
            require(
                    !tcp || listener.services().size() <= 1,
                    listener,
                    "Services",
                    "a tcp listener cannot tell services apart, so it can have only one");
            tls(ingress, listener);
            for (IngressService service : listener.services()) {
                required(service.name(), service, "Name");
                boolean all = service.name().equals("*");
                require(!tcp || !all, service, "Name", "cannot be * on a tcp listener");
                require(
                        service.hosts().isEmpty() || (!tcp && !all),
                        service,
                        "Hosts",
                        "cannot be set on a tcp listener, nor for the service *");
            }
        }
    }

    /** Consul sets TLS for a whole listener. Only a certificate from SDS can be one service's own. */
    private void tls(Ingress ingress, IngressListener listener) {
        GatewayTls ofGateway = ingress.tls();
        boolean onForAll = ofGateway != null && (ofGateway.enabled() || ofGateway.sds() != null);
        List<GatewayTls> blocks = listener.services().stream()
                .flatMap(service -> Stream.ofNullable(service.tls()))
                .toList();
        long ownCertificates = blocks.stream().filter(tls -> tls.sds() != null).count();
        List<GatewayTls> enabling = blocks.stream()
                .filter(tls -> tls.enabled() && tls.sds() == null)
                .toList();
        if (!onForAll
                && !enabling.isEmpty()
                && enabling.size() + ownCertificates < listener.services().size()) {
            findings.problem(
                    enabling.getFirst(),
                    "Enabled",
                    "holds for a whole listener: set it for each of its services, or give this service a listener of its own");
        }
        for (GatewayTls tls : blocks) {
            GatewayTls first = blocks.getFirst();
            require(
                    tls.tlsMinVersion().equals(first.tlsMinVersion())
                            && tls.tlsMaxVersion().equals(first.tlsMaxVersion())
                            && tls.cipherSuites().equals(first.cipherSuites()),
                    tls,
                    "",
                    "versions and cipher suites hold for a whole listener, so its services must agree on them");
        }
    }

    private void terminating(Terminating terminating) {
        require(!terminating.services().isEmpty(), terminating, "Services", "a terminating gateway needs a service");
        distinct(terminating.services(), LinkedService::name, "Name", "service");
        for (LinkedService service : terminating.services()) {
            required(service.name(), service, "Name");
            require(
                    service.certFile().isEmpty() == service.keyFile().isEmpty(),
                    service,
                    "",
                    "cert_file and key_file must be set together");
            require(
                    !service.caFile().isEmpty() || (service.certFile() + service.sni()).isEmpty(),
                    service,
                    "",
                    "cert_file and sni need ca_file");
        }
    }
}
