package dev.caravan.agent.consul;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.consul.ConsulTokenStore.SavedToken;
import dev.caravan.agent.feature.HookContext;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.identity.IdentitySigner;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A Consul login trades one identity of one task for a token, and keeps that token for all of the task's runs. */
final class ConsulLogin {
    static final String EVENT = "Consul";

    /**
     * This stands in for a token while ACLs are off. Once they are on, Consul refuses it, whereas a request without a
     * token would get the rights of the Consul agent's default token.
     */
    static final String NO_TOKEN = "caravan-task-without-a-token";

    private final NodeLogins node;
    private final TaskContext task;
    private final String method;
    private final String identityName;
    private final Optional<String> service;
    private final Object loggingIn = new Object();
    private @Nullable TaskIdentity identity;
    private volatile Optional<String> held;
    private boolean ended;

    /** @param service empty for the task's own login */
    ConsulLogin(NodeLogins node, TaskContext task, String method, String identityName, Optional<String> service) {
        this.node = node;
        this.task = task;
        this.method = method;
        this.identityName = identityName;
        this.service = service;
        held = node.store
                .load(task.allocation().id(), task.task().name(), identityName)
                .value()
                .map(SavedToken::secret);
    }

    /** Returns the token of the last login, also one of an earlier agent, without asking Consul. */
    Optional<String> held() {
        return held;
    }

    /** Waits for a token, with an event for each reason. It returns nothing if ACLs are off. */
    Optional<String> await() throws InterruptedException {
        return Backoff.retry(
                () -> {
                    try {
                        return confirm();
                    } catch (LoginFailure e) {
                        throw e;
                    } catch (IOException away) {
                        if (held.isEmpty() && node.mayHaveAcls()) {
                            throw new LoginFailure(Backoff.reason(away), away);
                        }
                        return held;
                    }
                },
                why -> task.emitEvent(EVENT, why));
    }

    /**
     * Returns a token that Consul holds now, or nothing if ACLs are off. The work has a thread of its own, since an
     * interrupt in the middle of a login would lose the only copy of the token.
     */
    Optional<String> confirm() throws IOException, InterruptedException {
        var work = new FutureTask<>(() -> {
            synchronized (loggingIn) {
                return verifyOrLogIn();
            }
        });
        Thread.ofVirtual().name("consul-login").start(work);
        try {
            return work.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw new IOException("the agent met a fault of its own while logging in to Consul", e);
        }
    }

    /** A login that is still under way is logged out when it arrives. */
    synchronized void end() {
        ended = true;
    }

    private Optional<String> verifyOrLogIn() throws IOException, InterruptedException {
        try {
            node.client.verify(held.orElse(NO_TOKEN));
        } catch (ConsulAgentClient.Refused e) {
            if (e.saysAclsAreOff()) {
                node.acls = NodeLogins.Acls.OFF;
                return Optional.empty();
            }
            if (!e.saysNotFound() && (held.isPresent() || e.status() >= 500)) {
                throw e;
            }
            held = Optional.empty();
        } catch (IOException e) {
            throw new IOException("Consul cannot be reached (" + Backoff.reason(e) + ")", e);
        }
        node.acls = NodeLogins.Acls.ON;
        if (held.isEmpty()) {
            held = Optional.of(logIn());
        }
        return held;
    }

    private String logIn() throws LoginFailure, InterruptedException {
        try {
            var meta = Map.of(
                    "allocation",
                    task.allocation().id().value(),
                    "task",
                    task.task().name());
            JsonNode reply = node.client.logIn(method, jwt(), meta);
            var token = new SavedToken(
                    reply.path("AccessorID").asText(),
                    reply.path("SecretID").asText(),
                    task.folder().allocation().root().toString());
            if (token.secret().isEmpty()) {
                throw new IOException("Consul's answer holds no token");
            }
            try {
                keep(token);
            } catch (IOException e) {
                node.client.logOut(token.secret());
                throw new IOException("the agent cannot save it: " + Backoff.reason(e), e);
            }
            return token.secret();
        } catch (ConsulAgentClient.Refused e) {
            throw LoginFailure.of(e, method, task.job().namespace(), service);
        } catch (IOException e) {
            throw new LoginFailure(Backoff.reason(e), e);
        }
    }

    private String jwt() throws IOException, InterruptedException {
        if (identity == null) {
            identity = new TaskIdentity(task.find(IdentitySigner.class).orElseThrow(), identityName);
        }
        return identity.token();
    }

    private synchronized void keep(SavedToken token) throws IOException {
        AllocId allocation = task.allocation().id();
        if (ended) {
            node.store.discard(token);
            return;
        }
        if (node.store.load(allocation, task.task().name(), identityName).damaged()) {
            task.emitEvent(
                    HookContext.NOTE_DAMAGED,
                    "The agent's note of the task's Consul token was damaged, so the task gets a new token. Delete the older one, whose description in Consul names allocation "
                            + allocation);
        }
        node.store.save(allocation, task.task().name(), identityName, token);
    }
}
