package dev.caravan.agent.mesh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.model.job.Task;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Registration;
import java.io.IOException;
import java.util.Map;

/** A proxy program is one that can be a service's proxy: Envoy, or Consul's built-in one. */
sealed interface ProxyProgram permits Envoy, BuiltInProxy {
    /**
     * This is what a proxy is started from.
     *
     * @param config the registration's opaque settings as Consul holds them, with its central defaults merged in
     * @param token empty without ACLs
     */
    record Start(Registration service, JsonNode config, String token, ConsulFacts consul) {}

    /** Returns the injected task, as one that runs this program on this node. */
    Task rewrite(Task task, Node node);

    /** Writes the files that the program reads, and returns its variables. */
    Map<String, String> configure(TaskContext task, Start start) throws HookFailure, IOException;

    /** Makes the last changes to the driver's settings for one run. */
    default Launch adjust(Launch launch, Registration service) {
        return launch;
    }

    /** Returns an inspector for the run that is under way. */
    default ProxyInspector inspector(MeshServices mesh, TaskContext task, Registration service) {
        return ProxyInspector.NONE;
    }

    /** Returns how many connections to Consul's HTTP port one proxy needs. */
    int httpConnections();
}
