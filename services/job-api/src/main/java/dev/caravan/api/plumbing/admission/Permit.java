package dev.caravan.api.plumbing.admission;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.routes.JobAccess;
import dev.caravan.api.plumbing.acl.routes.Rule;
import dev.caravan.api.plumbing.acl.routes.Visibility;
import dev.caravan.ledger.state.State;
import dev.caravan.model.job.Job;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A permit holds who sent an admitted request, and what they may see. It travels with the request. */
public final class Permit {
    /** What was acted on. */
    public record Target(String namespace, String name) {}

    private final Rule rule;
    private final String secret;
    private final @Nullable Function<State, Caller> recheck;
    private volatile Caller caller;
    private volatile Target target;

    /** @param recheck decides again in a later state, and throws if the answer is now no; null where it cannot be */
    Permit(Rule rule, Caller caller, String secret, Target target, @Nullable Function<State, Caller> recheck) {
        this.rule = rule;
        this.caller = caller;
        this.secret = secret;
        this.target = target;
        this.recheck = recheck;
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

    public boolean isRevocable() {
        return recheck != null;
    }

    /** For a request that has lasted: its token may since have expired, or lost a policy. Throws a refusal if so. */
    public void renew(State state) {
        if (recheck != null) {
            caller = recheck.apply(state);
        }
    }

    public void concerns(String namespace, String name) {
        target = new Target(namespace, name);
    }

    public void admit(Job job) {
        concerns(job.namespace(), job.id());
        if (!caller.access().isManagement()) {
            JobAccess.require(rule, caller.access(), job);
        }
    }

    public boolean showsNamespace(String namespace) {
        Access access = caller.access();
        return access.isManagement() || rule.shows().test(access, namespace);
    }

    public boolean shows(Object item) {
        Access access = caller.access();
        return access.isManagement() || Visibility.shows(rule, access, item);
    }

    public List<?> shown(List<?> items) {
        return caller.access().isManagement()
                ? items
                : items.stream().filter(this::shows).toList();
    }
}
