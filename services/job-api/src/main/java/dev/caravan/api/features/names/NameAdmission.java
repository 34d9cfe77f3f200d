package dev.caravan.api.features.names;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.store.Write;
import dev.caravan.ledger.names.ClaimRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.job.Job;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.names.ServiceNameKey;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.workload.ConsulNames;
import java.util.Set;
import java.util.TreeSet;

/**
 * A name admission checks the names that one caller's job would have in Consul.
 *
 * @param acls without them only the name {@code consul} is refused, and nothing is claimed
 */
public record NameAdmission(boolean acls, Access access) {
    public static boolean isGuarded(boolean acls, int formatLevel) {
        return acls && formatLevel >= Kind.SERVICE_CLAIM.since();
    }

    /** Refuses what a submission would be refused for. */
    public void check(State state, JobOutline outline, Job job) {
        Set<String> names = requireNotReserved(ConsulNames.declared(job));
        if (isGuarded(acls, state.formatLevel())) {
            ClaimRules.requireAllowed(state, outline, names, this::maySubmit);
        }
    }

    /** Makes the write that registers a job claim its names too. */
    public <R> Write<R> claiming(Write<R> write, JobOutline outline, Job job) {
        return claiming(write, outline, ConsulNames.declared(job));
    }

    /** A dispatcher answers only for the names that the dispatch brings. The others come with the parent's claims. */
    public <R> Write<R> claimingForChild(Write<R> write, JobOutline outline, Job child, Job parent) {
        var brought = new TreeSet<>(ConsulNames.declared(child));
        brought.removeAll(ConsulNames.declared(parent));
        return claiming(write, outline, brought);
    }

    private <R> Write<R> claiming(Write<R> write, JobOutline outline, Set<String> names) {
        requireNotReserved(names);
        return new Write<>(write.job(), write.blobs(), draft -> {
            if (isGuarded(acls, draft.formatLevel())) {
                ClaimRules.submit(draft, outline, names, this::maySubmit);
            }
            return write.rule().apply(draft);
        });
    }

    private boolean maySubmit(String namespace) {
        return access.may(namespace, Capability.SUBMIT_JOB) || access.may(namespace, Capability.REGISTER_JOB);
    }

    private static Set<String> requireNotReserved(Set<String> names) {
        if (names.stream().anyMatch(ServiceNameKey::isReserved)) {
            throw Refusal.invalid("Services.Name: " + ServiceNameKey.RESERVED);
        }
        return names;
    }
}
