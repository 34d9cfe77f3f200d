package dev.caravan.api.plumbing.acl.routes;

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
 * What a route needs of its caller.
 *
 * @param needs in words, for the one who is refused
 * @param shows whether a namespace's things may be in the answer
 * @param subject a thing that the request names by id, whose namespace counts instead of the request's
 */
public record Rule(
        String needs,
        Predicate<Ask> allows,
        BiPredicate<Access, String> shows,
        @Nullable Subject subject,
        Set<Trait> traits) {

    /** @param what as in "alloc not found" */
    public record Subject(Kind<?> kind, String what, Function<Ask, String> id) {}

    public enum Trait {
        /** No token is needed, and a bad one does no harm. */
        OPEN,
        /** Open, and holds nothing of the cluster's, so a browser may fetch it from anywhere. */
        PAGE,
        /** Open, and answered however busy job-api is. */
        PROBE,
        /** It is between the services, and goes by their tokens whether or not ACLs are on. */
        INTERNAL,
        /** What it acts on is in a namespace. */
        NAMESPACED,
        /** It changes something, or gives the power to, whatever its method. */
        ACTS,
        /** It changes nothing, whatever its method. */
        ONLY_ASKS,
        /** It can stay open for as long as the caller likes. */
        STREAMS,
        /** An agent answers it. */
        FORWARDED,
        /** What it acts on is named in its body. */
        NAMED_IN_BODY
    }

    static Rule of(String needs, Predicate<Ask> allows) {
        return new Rule(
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

    public Rule with(Trait... more) {
        var all = EnumSet.noneOf(Trait.class);
        all.addAll(traits);
        all.addAll(List.of(more));
        return new Rule(needs, allows, shows, subject, all);
    }

    Rule showing(BiPredicate<Access, String> namespaces) {
        return new Rule(needs, allows, namespaces, subject, traits);
    }

    Rule about(Subject thing) {
        return new Rule(needs, allows, shows, thing, traits);
    }

    Rule and(String alsoNeeds, Predicate<Ask> alsoAllows) {
        return new Rule(needs + ", " + alsoNeeds, allows.and(alsoAllows), shows, subject, traits);
    }

    Rule or(Rule other) {
        return new Rule(needs + ", or " + other.needs, allows.or(other.allows), shows, subject, traits);
    }
}
