package dev.caravan.consul.sync.edge;

import dev.caravan.model.tls.TlsSettings;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** These are consul-sync's settings, under {@code caravan.}. */
@ConfigMapping(prefix = "caravan")
interface ConsulSyncSettings {
    @WithDefault("http://127.0.0.1:4646")
    URI apiUrl();

    /** This token opens job-api's internal views. */
    Optional<String> token();

    TlsSettings tls();

    ConsulSettings consul();

    interface ConsulSettings {
        /** Only the nodes with these ids are served. If it is unset, all are. */
        Optional<Set<String>> nodes();

        /** This ACL token is sent to the Consul agents. */
        Optional<String> token();

        Optional<Path> caFile();

        Optional<Path> certFile();

        Optional<Path> keyFile();
    }
}
