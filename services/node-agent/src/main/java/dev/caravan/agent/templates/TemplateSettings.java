package dev.caravan.agent.templates;

import java.util.Optional;
import java.util.Set;

/**
 * The template settings say how a node renders templates.
 *
 * @param consulToken what templates read Consul with, in place of the agent's own token
 * @param consulConnections how many blocking queries may be open on Consul at once
 */
public record TemplateSettings(Set<String> disabledFunctions, Optional<String> consulToken, int consulConnections) {

    @Override
    public String toString() {
        return "TemplateSettings" + disabledFunctions;
    }
}
