package dev.caravan.agent.feature;

import dev.caravan.events.internal.JobApiClient;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.tls.ServiceTls;
import java.net.URI;
import java.nio.file.Path;

/**
 * The feature host is what the agent offers to every feature: the node's identity, job-api, Consul and the data folder.
 *
 * @param nodeSecret proves to job-api that a request is this node's
 * @param apiTls for calling job-api without {@code api}
 * @param consulToken empty for none
 */
public record FeatureHost(
        NodeId nodeId,
        String nodeSecret,
        JobApiClient api,
        URI apiUrl,
        ServiceTls apiTls,
        URI consulUrl,
        String consulToken,
        ConsulTls consulTls,
        Path dataFolder) {

    @Override
    public String toString() {
        return "Host[" + nodeId + "]";
    }
}
