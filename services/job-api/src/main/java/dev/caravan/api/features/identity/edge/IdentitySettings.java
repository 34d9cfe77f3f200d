package dev.caravan.api.features.identity.edge;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * These settings say what job-api puts in workload identities. An agent has no say in it, so that a node cannot mint
 * for any audience.
 */
@ConfigMapping(prefix = "caravan.identity")
public interface IdentitySettings {
    /** The API's address as verifiers know it. It turns on OpenID discovery. */
    Optional<String> issuer();

    @WithDefault("vault.io")
    List<String> vaultAudience();

    @WithDefault("1h")
    Duration vaultTtl();

    @WithDefault("consul.io")
    List<String> consulTaskAudience();

    @WithDefault("1h")
    Duration consulTaskTtl();

    @WithDefault("consul.io")
    List<String> consulServiceAudience();

    @WithDefault("1h")
    Duration consulServiceTtl();
}
