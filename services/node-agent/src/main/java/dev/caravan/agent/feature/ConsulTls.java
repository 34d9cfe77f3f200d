package dev.caravan.agent.feature;

import dev.caravan.model.tls.ServiceTls;
import dev.caravan.model.tls.TlsSettings;
import java.nio.file.Path;
import java.util.Optional;

/**
 * These settings say how the node's Consul agent is reached over HTTPS. The files are for programs that call it
 * themselves.
 */
public record ConsulTls(Optional<Path> caFile, Optional<Path> certFile, Optional<Path> keyFile) implements TlsSettings {
    public static final ConsulTls NONE = new ConsulTls(Optional.empty(), Optional.empty(), Optional.empty());

    @Override
    public Optional<Boolean> verifyClients() {
        return Optional.empty();
    }

    /** Reads the files. Throws {@link IllegalArgumentException}, naming the setting that is at fault. */
    public ServiceTls load() {
        try {
            return ServiceTls.of(this);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage()).replace("caravan.tls.", "caravan.node.consul."), e);
        }
    }
}
