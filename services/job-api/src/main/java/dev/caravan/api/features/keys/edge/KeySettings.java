package dev.caravan.api.features.keys.edge;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;
import java.util.Optional;

/** These settings say where the keys are that encrypt variables and signing keys. */
@ConfigMapping(prefix = "caravan.keys")
public interface KeySettings {
    /** The file is the same on every replica. Without it there are no variables and no workload identities. */
    Optional<Path> file();
}
