package dev.caravan.agent.nomadconfig.edge;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.config.ConfigMapping;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * This class logs which keys of Nomad's files were taken and which were ignored. The files are first read before there
 * is a log.
 */
@Singleton
class IgnoredKeys {
    @ConfigMapping(prefix = "caravan")
    interface Settings {
        /** The setting lists files or folders, separated by commas. */
        Optional<String> nomadConfig();
    }

    private static final Logger LOG = Logger.getLogger(IgnoredKeys.class);

    void name(@Observes StartupEvent starting, Settings settings) {
        // The agent has got this far, so whatever needed a setting of Caravan's own has one.
        settings.nomadConfig()
                .map(places -> NomadConfigSource.translate(places, _ -> true))
                .ifPresent(read -> {
                    LOG.infof(
                            "Taken from Nomad's configuration: %s",
                            String.join(", ", read.settings().keySet()));
                    if (!read.ignored().isEmpty()) {
                        LOG.warnf("Ignored in Nomad's configuration: %s", String.join(", ", read.ignored()));
                    }
                });
    }
}
