package dev.caravan.agent.templates;

import java.util.Set;

/**
 * The template settings say how a node renders templates.
 *
 * @param consulConnections how many blocking queries may be open on Consul at once
 */
public record TemplateSettings(Set<String> disabledFunctions, int consulConnections) {

    @Override
    public String toString() {
        return "TemplateSettings" + disabledFunctions;
    }
}
