package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Owner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The Connect-native hook tells a task that speaks the mesh's TLS itself where Consul is, and gives it a token. What
 * the job sets stands.
 */
record ConnectNativeHook(MeshServices mesh, TaskContext task) implements TaskHook {
    private static final String TOKEN = "CONSUL_HTTP_TOKEN";

    @Override
    public void prepare() throws IOException, InterruptedException {
        setVariables(task.task().env().containsKey(TOKEN) ? "" : mesh.tokenFor(task));
    }

    @Override
    public void resume() throws IOException {
        setVariables(MeshServices.heldToken(task));
    }

    private void setVariables(String token) throws IOException {
        var variables = new HashMap<String, String>();
        variables.put("CONSUL_HTTP_ADDR", "unix://" + ConsulSockets.pathFor(task, ConsulSockets.HTTP));
        if (task.host().consulUrl().getScheme().equals("https")) {
            addTls(variables);
        }
        if (!token.isEmpty()) {
            variables.put(TOKEN, token);
        }
        variables.keySet().removeAll(task.task().env().keySet());
        task.setVariables(variables);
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
