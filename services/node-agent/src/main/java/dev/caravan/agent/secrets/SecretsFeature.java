package dev.caravan.agent.secrets;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import java.util.Map;
import java.util.Optional;

/**
 * The secrets feature reads the values of {@code secret} blocks from variables or Vault, for interpolation as
 * {@code secret.NAME.KEY}.
 */
public final class SecretsFeature implements Feature {
    @Override
    public Stage stage() {
        return Stage.SECRETS;
    }

    /** Nomad adds constraints on these attributes to a job, and they stay in one that is exported from it. */
    @Override
    public Map<String, String> nodeAttributes() {
        return Map.of("plugins.secrets.nomad.version", "1.0.0", "plugins.secrets.vault.version", "1.0.0");
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        return task.task().secrets().isEmpty() ? Optional.empty() : Optional.of(new SecretsHook(task));
    }
}
