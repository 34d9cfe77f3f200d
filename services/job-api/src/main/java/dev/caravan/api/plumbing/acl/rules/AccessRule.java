package dev.caravan.api.plumbing.acl.rules;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.model.kind.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An access rule says what an operation needs of its caller.
 *
 * @param needs in words, for the one who is refused
 * @param shows whether a namespace's things may be in the answer
 * @param subject a thing that the request names by id, whose namespace counts instead of the request's
 */
public record AccessRule(
        String needs,
        Predicate<AccessRequest> allows,
        BiPredicate<Access, String> shows,
        @Nullable Subject subject,
        Set<Trait> traits) {

    /** @param what as in "alloc not found" */
    public record Subject(Kind<?> kind, String what, Function<AccessRequest, String> id) {}

    public enum Trait {
        /** The operation needs no token, and a bad one does no harm. */
        OPEN,
        /** The operation is open and shows nothing of the cluster, so a browser may fetch it from anywhere. */
        PAGE,
        /** The operation is open, and is answered however busy job-api is. */
        PROBE,
        /** The operation is between the services, and goes by their tokens whether or not ACLs are on. */
        INTERNAL,
        /** What the operation acts on is in a namespace. */
        NAMESPACED,
        /** The operation changes something, or gives the power to, whatever its method. */
        ACTS,
        /** The operation changes nothing, whatever its method. */
        ONLY_ASKS,
        /** The operation can stay open for as long as the caller likes. */
        STREAMS,
        /** An agent answers the operation. */
        FORWARDED
    }

    static AccessRule of(String needs, Predicate<AccessRequest> allows) {
        return new AccessRule(
                needs, allows, (access, namespace) -> access.may(namespace, Capability.READ_JOB), null, Set.of());
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Tells whether a request with this method belongs in the audit trail. */
    public boolean isAudited(String method) {
        boolean writes = List.of("PUT", "POST", "DELETE").contains(method);
        return (writes || is(Trait.ACTS)) && !is(Trait.ONLY_ASKS) && !is(Trait.INTERNAL);
    }

    public AccessRule with(Trait... more) {
        var all = EnumSet.noneOf(Trait.class);
        all.addAll(traits);
        all.addAll(List.of(more));
        return new AccessRule(needs, allows, shows, subject, all);
    }

    AccessRule showing(BiPredicate<Access, String> namespaces) {
        return new AccessRule(needs, allows, namespaces, subject, traits);
    }

    AccessRule about(Subject thing) {
        return new AccessRule(needs, allows, shows, thing, traits);
    }

    AccessRule and(String alsoNeeds, Predicate<AccessRequest> alsoAllows) {
        return new AccessRule(needs + ", " + alsoNeeds, allows.and(alsoAllows), shows, subject, traits);
    }

    AccessRule or(AccessRule other) {
        return new AccessRule(needs + ", or " + other.needs, allows.or(other.allows), shows, subject, traits);
    }
}
