package dev.caravan.agent.consul;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.mesh.ConsulIdentities;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The Consul feature logs tasks in to Consul with their workload identities, so that none uses the node's token. Later
 * stages find the task's {@link TaskConsulToken} and {@link ServiceConsulTokens}.
 */
public final class ConsulFeature implements Feature {
    private final ConsulAuthMethods methods;
    private final BackgroundThread sweeper = new BackgroundThread();
    private volatile @Nullable NodeLogins logins;

    public ConsulFeature(ConsulAuthMethods methods) {
        this.methods = methods;
    }

    @Override
    public Stage stage() {
        return Stage.CONSUL;
    }

    @Override
    public void open(FeatureHost host) {
        try {
            logins = new NodeLogins(host);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sweeper.start("consul-logouts", logins().store::keepSweeping);
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        return ConsulIdentities.areNeeded(task.group(), task.task())
                ? Optional.of(new TaskLoginHook(logins(), task, methods))
                : Optional.empty();
    }

    @Override
    public void ended(AllocId allocation) {
        logins().store.release(allocation);
    }

    @Override
    public void close() {
        sweeper.stop();
        logins().client.close();
    }

    private NodeLogins logins() {
        return Objects.requireNonNull(logins, "the feature is not open");
    }
}
