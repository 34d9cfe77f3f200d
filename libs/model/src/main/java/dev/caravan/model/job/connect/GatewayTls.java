package dev.caravan.model.job.connect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code tls} block holds an ingress gateway's TLS settings. */
public record GatewayTls(
        boolean enabled,
        String tlsMinVersion,
        String tlsMaxVersion,
        List<String> cipherSuites,
        @Nullable Sds sds) {}
