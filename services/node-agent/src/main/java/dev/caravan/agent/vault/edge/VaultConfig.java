package dev.caravan.agent.vault.edge;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * This interface declares the settings under {@code caravan.vault}. The certificates are Quarkus's TLS configuration
 * named {@code vault}.
 */
@ConfigMapping(prefix = "caravan.vault")
public interface VaultConfig {
    /** Without an address, the node takes no task that has a {@code vault} block. */
    Optional<URI> address();

    Optional<String> namespace();

    @WithDefault("jwt-nomad")
    String jwtMount();

    Optional<String> defaultRole();

    @WithDefault("5m")
    Duration refreshInterval();
}
