package dev.caravan.agent.vault.edge;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.vault.VaultFeature;
import dev.caravan.agent.vault.VaultSettings;
import io.quarkus.tls.TlsConfiguration;
import io.quarkus.tls.TlsConfigurationRegistry;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** This class offers the Vault feature to the agent as a bean. */
class VaultBeans {
    @Produces
    @Singleton
    Feature vault(VaultConfig config, TlsConfigurationRegistry registry) {
        return config.address()
                .<Feature>map(address -> new VaultFeature(new VaultSettings(
                        address,
                        tls(registry.get("vault")),
                        config.namespace().orElse(""),
                        config.jwtMount(),
                        config.defaultRole().orElse(""),
                        config.refreshInterval())))
                .orElse(VaultFeature.ABSENT);
    }

    private static SSLContext tls(Optional<TlsConfiguration> configured) {
        try {
            return configured.isPresent() ? configured.get().createSSLContext() : SSLContext.getDefault();
        } catch (Exception e) {
            throw new IllegalArgumentException("quarkus.tls.vault: " + e.getMessage(), e);
        }
    }
}
