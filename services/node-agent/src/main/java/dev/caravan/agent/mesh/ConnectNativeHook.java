package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Owner;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Connect-native hook tells a task that speaks the mesh's TLS itself where Consul is, and gives it a token. What
 * the job sets stands.
 */
record ConnectNativeHook(MeshServices mesh, TaskContext task, List<String> services) implements TaskHook {
    @Override
    public void prepare() throws HookFailure, IOException, InterruptedException {
        var variables = new HashMap<String, String>();
        variables.put("CONSUL_HTTP_ADDR", "unix://" + ConsulSockets.pathFor(task, ConsulSockets.HTTP));
        if (task.host().consulUrl().getScheme().equals("https")) {
            addTls(variables);
        }
        if (!task.task().env().containsKey("CONSUL_HTTP_TOKEN")) {
            TaskEnvironment ofGroup = TaskEnvironment.ofGroup(task.job(), task.allocation(), task.node());
            String token = mesh.tokenFor(task, ofGroup.interpolate(services));
            if (!token.isEmpty()) {
                variables.put("CONSUL_HTTP_TOKEN", token);
            }
        }
        variables.keySet().removeAll(task.task().env().keySet());
        task.setVariables(variables);
    }

    @Override
    public void resume() throws HookFailure, IOException, InterruptedException {
        prepare();
    }

    @Override
    public void close(CloseReason why) {
        if (why == CloseReason.FOR_GOOD) {
            mesh.tokens.release(task.allocation().id(), task.folder());
        }
    }

    /** The relay passes TLS through. The node's own certificate is not the task's to use. */
    private void addTls(Map<String, String> variables) throws IOException {
        variables.put("CONSUL_HTTP_SSL", "true");
        variables.put("CONSUL_TLS_SERVER_NAME", task.host().consulUrl().getHost());
        Optional<Path> authority = task.host().consulTls().caFile();
        if (authority.isPresent()) {
            task.files().replace("secrets/consul_ca.pem", Files.readAllBytes(authority.get()), 0644, Owner.AGENT);
            variables.put("CONSUL_CACERT", task.environment().interpolate("${NOMAD_SECRETS_DIR}/consul_ca.pem"));
        }
    }
}
