package dev.caravan.agent.nomadconfig.edge;

import dev.caravan.agent.nomadconfig.NomadFiles;
import dev.caravan.agent.nomadconfig.NomadTranslation;
import dev.caravan.hcl.diagnostic.HclException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.PropertiesConfigSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * This configuration source holds the files that {@code caravan.nomad-config} names. Every other source overrides it.
 */
public final class NomadConfigSource implements ConfigSourceFactory {
    private static final String SETTING = "caravan.nomad-config";
    private static final int BELOW_APPLICATION_PROPERTIES = 200;

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        String places = context.getValue(SETTING).getValue();
        if (places == null || places.isBlank()) {
            return List.of();
        }
        NomadTranslation read = translate(places, name -> context.getValue(name).getValue() != null);
        if (!read.problems().isEmpty()) {
            throw new ConfigurationException(SETTING + ":\n" + String.join("\n", read.problems()));
        }
        var settings = new HashMap<>(read.settings());
        // A source's values are expressions, and Nomad's are text.
        settings.replaceAll((_, value) -> value.replace("$", "\\$"));
        return List.of(new PropertiesConfigSource(settings, places, BELOW_APPLICATION_PROPERTIES));
    }

    static NomadTranslation translate(String places, Predicate<String> isOverridden) {
        try {
            return new NomadTranslation(
                    NomadFiles.read(Stream.of(places.split(",", -1))
                            .map(String::strip)
                            .map(Path::of)
                            .toList()),
                    isOverridden);
        } catch (IOException e) {
            throw new ConfigurationException(SETTING + ": cannot read " + places + ": " + e);
        } catch (HclException e) {
            throw new ConfigurationException(SETTING + ": " + e.getMessage());
        }
    }
}
