package dev.caravan.consul.sync.edge;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** These are consul-sync's own settings, beside those that every service takes. */
@ConfigMapping(prefix = "caravan.consul")
interface ConsulSyncSettings {

    /** Only the nodes with these ids are served. If it is unset, all are. */
    Optional<Set<String>> nodes();

    /** This ACL token is sent to the Consul agents. */
    Optional<String> token();

    Optional<Path> caFile();

    Optional<Path> certFile();

    Optional<Path> keyFile();
}
