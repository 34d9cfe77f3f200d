package dev.caravan.agent.templates.edge;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.templates.TemplateFeature;
import dev.caravan.agent.templates.TemplateSettings;
import dev.caravan.template.function.FunctionNames;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Set;

/** This class offers the template feature to the agent as a bean. */
class TemplateBeans {
    @Produces
    @Singleton
    Feature templates(TemplateConfig config) {
        if (config.consulToken().isPresent()) {
            throw new IllegalArgumentException("caravan.template.consul-token: templates now read Consul with their"
                    + " task's own token. Run `caravan setup consul`, and remove this setting");
        }
        Set<String> disabled = config.disabledFunctions().orElse(Set.of());
        for (String name : disabled) {
            if (!FunctionNames.ALL.contains(name)) {
                throw new IllegalArgumentException("caravan.template.disabled-functions: there is no function " + name);
            }
        }
        return new TemplateFeature(new TemplateSettings(disabled, config.consulConnections()));
    }
}
