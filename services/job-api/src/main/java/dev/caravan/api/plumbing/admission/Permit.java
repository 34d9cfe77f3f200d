package dev.caravan.api.plumbing.admission;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.JobAccess;
import dev.caravan.api.plumbing.acl.rules.Visibility;
import dev.caravan.ledger.state.State;
import dev.caravan.model.job.Job;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A permit holds who sent an admitted request, and what they may see. It travels with the request. */
public final class Permit {
    /** A target is what the request acted on. */
    public record Target(String namespace, String name) {}

    private final AccessRule rule;
    private final String secret;
    private final @Nullable Function<State, Caller> recheck;
    private volatile Caller caller;
    private volatile Target target;

    /** @param recheck decides again in a later state, and throws if the answer is now no; null where it cannot be */
    Permit(AccessRule rule, Caller caller, String secret, Target target, @Nullable Function<State, Caller> recheck) {
        this.rule = rule;
        this.caller = caller;
        this.secret = secret;
        this.target = target;
        this.recheck = recheck;
    }

    public Caller caller() {
        return caller;
    }

    public AccessRule rule() {
        return rule;
    }

    public Target target() {
        return target;
    }

    /** Gives the secret as the caller showed it. */
    public String secret() {
        return secret;
    }

    public boolean isRevocable() {
        return recheck != null;
    }

    /** Throws a refusal if the token of a lasting request has since expired, or lost a policy. */
    public void renew(State state) {
        if (recheck != null) {
            caller = recheck.apply(state);
        }
    }

    public void setAuditTarget(String namespace, String name) {
        target = new Target(namespace, name);
    }

    public void admit(Job job) {
        setAuditTarget(job.namespace(), job.id());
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
