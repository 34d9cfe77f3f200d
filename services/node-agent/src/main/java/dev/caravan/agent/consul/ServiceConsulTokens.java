package dev.caravan.agent.consul;

import dev.caravan.agent.feature.TaskContext;
import dev.caravan.model.job.Service;
import dev.caravan.model.mesh.ConsulIdentities;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** This class gives a task in the mesh the tokens of the services that it acts as. */
public final class ServiceConsulTokens {
    private final Map<String, ConsulLogin> logins = new HashMap<>();
    private final NodeLogins node;
    private final TaskContext task;
    private final String method;
    private boolean ended;

    ServiceConsulTokens(NodeLogins node, TaskContext task, String method) {
        this.node = node;
        this.task = task;
        this.method = method;
    }

    /** Waits for the service's token, with an event for each reason. It returns nothing if ACLs are off. */
    public Optional<String> await(Service service) throws InterruptedException {
        return login(service).await();
    }

    /** Returns the token that the task was started with, without asking Consul. */
    public Optional<String> held(Service service) {
        return login(service).held();
    }

    synchronized void end() {
        ended = true;
        logins.values().forEach(ConsulLogin::end);
    }

    private synchronized ConsulLogin login(Service service) {
        ConsulLogin login = logins.computeIfAbsent(
                ConsulIdentities.nameOf(service),
                identity -> new ConsulLogin(node, task, method, identity, Optional.of(service.name())));
        if (ended) {
            login.end();
        }
        return login;
    }
}
