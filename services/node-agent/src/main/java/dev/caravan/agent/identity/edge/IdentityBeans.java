package dev.caravan.agent.identity.edge;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.identity.IdentityFeature;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** This class offers the identity feature to the agent as a bean. */
class IdentityBeans {
    @Produces
    @Singleton
    Feature identities() {
        return new IdentityFeature(IdentityFeature::jobApi);
    }
}
