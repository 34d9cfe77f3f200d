package dev.caravan.agent.vault;

import java.net.URI;
import java.time.Duration;
import javax.net.ssl.SSLContext;

/**
 * The Vault settings say where this node's Vault is, and how tasks log in to it.
 *
 * @param namespace empty for the root one
 * @param defaultRole empty for the auth method's own default
 * @param refreshInterval how often a secret that has no lease is read again
 */
public record VaultSettings(
        URI address, SSLContext tls, String namespace, String jwtMount, String defaultRole, Duration refreshInterval) {
    public VaultSettings {
        if (address.getHost() == null
                || !String.valueOf(address.getScheme()).matches("https?")
                || address.getUserInfo() != null) {
            throw new IllegalArgumentException("caravan.vault.address must have the form https://HOST:PORT");
        }
        if (refreshInterval.toMillis() < 100) {
            throw new IllegalArgumentException("caravan.vault.refresh-interval must be at least 100ms");
        }
    }
}
