package dev.caravan.api.features.acl.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.acl.Exposure;
import dev.caravan.api.features.acl.TokenRules;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** This check stops the start, before the port opens, if the settings would leave the cluster open by mistake. */
@Singleton
class ExposureCheck {
    void check(
            @Observes @Priority(0) StartupEvent starting,
            JobApiConfig settings,
            @ConfigProperty(name = "quarkus.http.host") String host) {
        JobApiConfig.Acl acl = settings.acl();
        var problems = new ArrayList<>(
                new Exposure(host, acl.enabled(), acl.allowOpenNetwork(), settings.token(), settings.joinToken())
                        .problems());
        if (acl.bootstrapToken().filter(it -> !TokenRules.isSecret(it)).isPresent()) {
            problems.add("caravan.acl.bootstrap-token must be a UUID");
        }
        if (!problems.isEmpty()) {
            throw new ConfigurationException(String.join(".\n", problems) + ".");
        }
    }
}
