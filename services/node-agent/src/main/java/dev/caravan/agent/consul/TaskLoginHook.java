package dev.caravan.agent.consul;

import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.identity.TokenDelivery;
import dev.caravan.model.mesh.ConsulIdentities;
import java.io.IOException;
import java.util.HashMap;
import java.util.Optional;

/** The login hook looks after a task's Consul tokens, and shows the task its own if the job asks for that. */
final class TaskLoginHook implements TaskHook {
    private static final String FILE = "secrets/consul_token";

    private final NodeLogins node;
    private final TaskContext task;
    private final ConsulLogin login;
    private final TaskConsulToken forTemplates;
    private final ServiceConsulTokens ofServices;

    TaskLoginHook(NodeLogins node, TaskContext task, ConsulAuthMethods methods) {
        this.node = node;
        this.task = task;
        login = new ConsulLogin(node, task, methods.tasks(), ConsulIdentities.nameOf(task.task()), Optional.empty());
        forTemplates = new TaskConsulToken(node, login, why -> task.emitEvent(ConsulLogin.EVENT, why), this::replaced);
        ofServices = new ServiceConsulTokens(node, task, methods.services());
        task.provide(TaskConsulToken.class, forTemplates);
        task.provide(ServiceConsulTokens.class, ofServices);
    }

    @Override
    public void prepare() throws IOException, InterruptedException {
        if (isShown()) {
            show(login.await());
        }
    }

    /** A task that runs is never made to wait for a login. */
    @Override
    public void resume() throws IOException, InterruptedException {
        if (isShown()) {
            show(login.held());
        }
    }

    @Override
    public void close(CloseReason why) {
        forTemplates.close();
        if (why == CloseReason.FOR_GOOD) {
            login.end();
            ofServices.end();
            node.store.release(task.allocation().id(), task.task().name());
        }
    }

    private boolean isShown() {
        return ConsulIdentities.isShownToken(task.group(), task.task());
    }

    /** What the job's {@code env} sets stands. */
    private void show(Optional<String> token) throws IOException, InterruptedException {
        var variables = new HashMap<String, String>();
        if (token.isPresent()) {
            task.find(TokenDelivery.class).orElseThrow().write(FILE, token.get());
            variables.put("CONSUL_TOKEN", token.get());
            variables.put("CONSUL_HTTP_TOKEN", token.get());
        }
        variables.keySet().removeAll(task.task().env().keySet());
        task.setVariables(variables);
    }

    private void replaced(String token) {
        try {
            if (isShown()) {
                show(Optional.of(token));
                task.emitEvent(
                        ConsulLogin.EVENT,
                        "The task has a new Consul token in " + FILE + ", and in its environment from its next start");
            }
        } catch (IOException e) {
            task.emitEvent(ConsulLogin.EVENT, "The task's new Consul token cannot be written: " + Backoff.reason(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
