package dev.caravan.agent.templates.edge;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;
import java.util.Set;

/** This interface declares the settings under {@code caravan.template}, which docs/templates.md describes. */
@ConfigMapping(prefix = "caravan.template")
public interface TemplateConfig {
    @WithDefault("executeTemplate")
    Optional<Set<String>> disabledFunctions();

    /** This setting is declared only so that it can be refused with advice. */
    Optional<String> consulToken();

    /** Consul serves 200 connections from one address by default, and consul-sync and the mesh are at the same one. */
    @WithDefault("24")
    int consulConnections();
}
