package dev.caravan.agent.identity;

import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.model.job.Task;
import dev.caravan.model.mesh.ConsulIdentities;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/**
 * The identity feature gives tasks workload identities. Later stages find the task's {@link TaskIdentity},
 * {@link IdentitySigner} and {@link TokenDelivery}.
 */
public final class IdentityFeature implements Feature {
    private final Function<TaskContext, IdentitySigner> signers;

    public IdentityFeature(Function<TaskContext, IdentitySigner> signers) {
        this.signers = signers;
    }

    public static IdentitySigner jobApi(TaskContext task) {
        return name -> {
            var request = new IdentityRequest(
                    task.host().nodeId(),
                    task.host().nodeSecret(),
                    task.allocation().id(),
                    task.task().name(),
                    name);
            try {
                return task.host().api().identity(request);
            } catch (IOException e) {
                throw new IOException("job-api gave no identity: " + Backoff.reason(e), e);
            }
        };
    }

    @Override
    public Stage stage() {
        return Stage.IDENTITY;
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext context) {
        Task task = context.task();
        boolean needed = task.identity() != null
                || task.vault() != null
                || !task.identities().isEmpty()
                || !task.templates().isEmpty()
                || !task.secrets().isEmpty()
                || ConsulIdentities.areNeeded(context.group(), task);
        return needed ? Optional.of(new IdentityHook(context, signers.apply(context))) : Optional.empty();
    }
}
