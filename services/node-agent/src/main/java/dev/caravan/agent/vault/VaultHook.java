package dev.caravan.agent.vault;

import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.Vault;
import java.io.IOException;

/** The Vault hook looks after one task's token and secrets, from its first start to its end. */
final class VaultHook implements TaskHook {
    private final TaskContext task;
    private final VaultTokenManager tokens;
    private final SecretWatches watches;

    VaultHook(TaskContext task, Vault block, VaultSettings settings, VaultClient client) {
        this.task = task;
        tokens = new VaultTokenManager(task, block, settings, client);
        watches = new SecretWatches(task, tokens, new SecretFetcher(client, settings.refreshInterval()));
        tokens.whenReplaced(watches::tokenReplaced);
        task.provide(TaskSecrets.class, watches);
    }

    @Override
    public void prepare() throws IOException, InterruptedException {
        tokens.establish();
    }

    @Override
    public void resume() throws IOException, InterruptedException {
        tokens.resume();
    }

    @Override
    public void close(CloseReason why) {
        watches.close();
        tokens.close();
        if (why == CloseReason.FOR_GOOD && !worksForOthers()) {
            tokens.revoke();
        }
    }

    /** A task that sets things up may have left credentials for the others, and they would go with its token. */
    private boolean worksForOthers() {
        Lifecycle lifecycle = task.task().lifecycle();
        return lifecycle != null && !lifecycle.sidecar() && lifecycle.hook() != LifecycleHook.POSTSTOP;
    }
}
