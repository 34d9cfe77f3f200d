package dev.caravan.runtime.settings.edge;

import dev.caravan.runtime.settings.KnownSettings;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.ConfigMappings;
import io.smallrye.config.EnvConfigSource;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jboss.logging.Logger;

/** The settings check stops a service from starting with misspelt settings, and names all of them at once. */
@Singleton
class SettingsCheck {
    private static final Logger LOG = Logger.getLogger(SettingsCheck.class);

    void check(@Observes @Priority(0) StartupEvent starting, BeanManager beans) {
        var known = new KnownSettings(declared(beans));
        var refused = new TreeSet<String>();
        for (ConfigSource source : ConfigProvider.getConfig().getConfigSources()) {
            if (!(source instanceof EnvConfigSource)) {
                source.getPropertyNames()
                        .forEach(name -> known.checkProperty(name).ifPresent(it -> refused.add(it.toString())));
            }
        }
        // An environment is shared with other programs, so only a near miss is taken for a mistake.
        for (String name : System.getenv().keySet()) {
            known.checkVariable(name).ifPresent(unknown -> {
                if (unknown.meant().isPresent()) {
                    refused.add(unknown.toString());
                } else {
                    LOG.warnf("%s, and is ignored", unknown);
                }
            });
        }
        if (!refused.isEmpty()) {
            throw new ConfigurationException(String.join("\n", refused));
        }
    }

    private static List<String> declared(BeanManager beans) {
        return beans.getBeans(Object.class, Any.Literal.INSTANCE).stream()
                .flatMap(bean -> bean.getTypes().stream())
                .flatMap(type -> type instanceof Class<?> mapping
                                && mapping.getName().startsWith("dev.caravan.")
                                && mapping.isAnnotationPresent(ConfigMapping.class)
                        ? ConfigMappings.ConfigClass.configClass(mapping).getProperties().keySet().stream()
                        : Stream.empty())
                .toList();
    }
}
