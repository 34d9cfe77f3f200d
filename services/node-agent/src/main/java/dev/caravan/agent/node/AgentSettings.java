package dev.caravan.agent.node;

import dev.caravan.agent.alloc.StopTimeouts;
import dev.caravan.agent.consul.ConsulAuthMethods;
import dev.caravan.agent.docker.DockerSettings;
import dev.caravan.agent.driver.TaskRestrictions;
import dev.caravan.agent.feature.ConsulTls;
import dev.caravan.agent.linux.ProcessSettings;
import dev.caravan.agent.network.NetworkSettings;
import dev.caravan.model.tls.ServiceTls;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The agent settings are all that an agent is configured with.
 *
 * @param region the one that job-api must be in
 * @param endedKept how many ended allocations keep their files and logs
 * @param wantedFreeDisk a share, from 0 to 1
 */
public record AgentSettings(
        Path dataFolder,
        URI apiUrl,
        String clusterToken,
        ServiceTls tls,
        Optional<String> region,
        NodeSettings node,
        NetworkSettings network,
        TaskRestrictions restrictions,
        boolean remoteExecDisabled,
        ProcessSettings processes,
        URI dockerEndpoint,
        DockerSettings docker,
        URI consulUrl,
        String consulToken,
        ConsulTls consulTls,
        ConsulAuthMethods consulAuthMethods,
        StopTimeouts stopTimeouts,
        ShutdownSettings shutdown,
        int endedKept,
        double wantedFreeDisk) {

    @Override
    public String toString() {
        return "AgentSettings[" + dataFolder + "]";
    }
}
