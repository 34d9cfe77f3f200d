package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.routes.JobAccess;
import dev.caravan.api.plumbing.acl.routes.Rule;
import dev.caravan.api.plumbing.acl.routes.Rule.Trait;
import dev.caravan.api.plumbing.acl.routes.Visibility;
import dev.caravan.ledger.state.State;
import dev.caravan.model.job.Job;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the gate found out about a request that it let through. It travels with the request. */
public final class Pass {
    /** What was acted on. */
    public record Target(String namespace, String name) {}

    private final Rule rule;
    private final String secret;
    private final @Nullable Function<State, Caller> recheck;
    private volatile Caller caller;
    private volatile Target target;

    /** @param recheck decides again in a later state, and throws if the answer is now no; null where it cannot be */
    Pass(Rule rule, Caller caller, String secret, Target target, @Nullable Function<State, Caller> recheck) {
        this.rule = rule;
        this.caller = caller;
        this.secret = secret;
        this.target = target;
        this.recheck = recheck;
    }

    /** Each request has a context of its own, which unlike the current one is the same on any thread. */
    static Pass of(HttpServerRequest request) {
        Pass pass = ((HttpServerRequestInternal) request).context().getLocal(Pass.class);
        return Objects.requireNonNull(pass, "the request did not pass the gate");
    }

    void attachTo(HttpServerRequest request) {
        ((HttpServerRequestInternal) request).context().putLocal(Pass.class, this);
    }

    public Caller caller() {
        return caller;
    }

    public Rule rule() {
        return rule;
    }

    public Target target() {
        return target;
    }

    /** As the caller showed it. */
    public String secret() {
        return secret;
    }

    /** For a request that has lasted: its token may since have expired, or lost a policy. Throws a refusal if so. */
    public void renew(State state) {
        if (recheck != null) {
            caller = recheck.apply(state);
        }
    }

    boolean isCounted() {
        return !rule.is(Trait.INTERNAL) && !rule.is(Trait.FORWARDED) && !rule.is(Trait.PROBE);
    }

    void concerns(String namespace, String name) {
        target = new Target(namespace, name);
    }

    void admit(Job job) {
        concerns(job.namespace(), job.id());
        if (!caller.access().isManagement()) {
            JobAccess.require(rule, caller.access(), job);
        }
    }

    boolean showsNamespace(String namespace) {
        Access access = caller.access();
        return access.isManagement() || rule.shows().test(access, namespace);
    }

    boolean shows(Object item) {
        Access access = caller.access();
        return access.isManagement() || Visibility.shows(rule, access, item);
    }

    List<?> shown(List<?> items) {
        return caller.access().isManagement()
                ? items
                : items.stream().filter(this::shows).toList();
    }
}
