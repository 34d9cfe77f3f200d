package dev.caravan.agent.secrets.edge;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.secrets.SecretsFeature;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** This class offers the secrets feature to the agent as a bean. */
class SecretsBeans {
    @Produces
    @Singleton
    Feature secrets() {
        return new SecretsFeature();
    }
}
