package dev.caravan.model.job.connect;

import dev.caravan.model.format.Default;
import java.time.Duration;
import java.util.Map;

/** A gateway's {@code proxy} block holds its Envoy settings. */
public record GatewayProxy(
        @Default("5s") Duration connectTimeout,
        boolean envoyGatewayBindTaggedAddresses,
        Map<String, BindAddress> envoyGatewayBindAddresses,
        boolean envoyGatewayNoDefaultBind,
        String envoyDnsDiscoveryType,
        Map<String, Object> config) {}
