package dev.caravan.ledger.names;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.names.ClaimsComplete;
import dev.caravan.model.names.ServiceClaim;
import dev.caravan.model.names.ServiceNameKey;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** These rules give jobs their claims on names in Consul, and take them back. Names are {@link ServiceNameKey}s. */
public final class ClaimRules {
    private ClaimRules() {}

    /**
     * Refuses a job that would take another namespace's name. An earlier version's claim does not count, since its
     * submitter may have had more rights.
     *
     * @param maySubmit whether the submitter may submit jobs in a namespace
     */
    public static void requireAllowed(State state, JobOutline job, Set<String> names, Predicate<String> maySubmit) {
        if (changesNothing(state, job)) {
            return;
        }
        for (String name : names) {
            refusal(state, name, job.namespace(), maySubmit).ifPresent(reason -> {
                throw new Refusal(Refusal.Reason.FORBIDDEN, "Permission denied: service \"" + name + "\": " + reason);
            });
        }
    }

    /** Call this before the job is registered, in the same write, so that only one of two rivals gets a name. */
    public static void submit(Draft draft, JobOutline job, Set<String> names, Predicate<String> maySubmit) {
        requireAllowed(draft.state(), job, names, maySubmit);
        boolean unchanged = changesNothing(draft.state(), job);
        var all = new TreeSet<>(names);
        draft.state().table(Kind.SERVICE_CLAIM).ofJob(job.key()).forEach(it -> all.add(it.name()));
        for (String name : all) {
            if (refusal(draft.state(), name, job.namespace(), maySubmit).isEmpty()) {
                boolean approved = NameOwners.opposing(draft.state(), name, job.namespace())
                        .isPresent();
                put(draft, new ServiceClaim(name, job.key(), rank(draft, name, job.key()), approved, List.of()));
            } else if (!unchanged) {
                // The new version could otherwise get at the name through a variable.
                find(draft.state(), name, job.key()).ifPresent(held -> limitToStored(draft, held));
            }
        }
    }

    /** Gives a dispatched or launched job what its parent was granted. */
    public static void inherit(Draft draft, JobOutline parent, JobKey child) {
        draft.state()
                .table(Kind.SERVICE_CLAIM)
                .ofJob(parent.key())
                .filter(it -> it.covers(parent.specHash())
                        && find(draft.state(), it.name(), child).isEmpty())
                .forEach(it -> put(draft, it.withJob(child).withLimitedTo(List.of())));
    }

    public static boolean holds(State state, Allocation allocation, String name) {
        return find(state, name, allocation.jobKey())
                .filter(it -> it.covers(allocation.specHash()))
                .isPresent();
    }

    /** Says why the allocation may not use the name, if it may not. No submitter stands behind one that it finds out late. */
    public static Optional<String> refusal(State state, Allocation allocation, String name) {
        return holds(state, allocation, name)
                ? Optional.empty()
                : refusal(state, name, allocation.namespace(), _ -> false);
    }

    /** Claims a name that an allocation turns out to have, or says why it may not. */
    public static Optional<String> use(Draft draft, Allocation allocation, String name) {
        Optional<String> refusal = refusal(draft.state(), allocation, name);
        if (refusal.isEmpty() && !holds(draft.state(), allocation, name)) {
            JobKey job = allocation.jobKey();
            put(draft, new ServiceClaim(name, job, rank(draft, name, job), false, List.of()));
        }
        return refusal;
    }

    /** Gives a job that was stored while no claims were made all that it uses. The oldest job's namespace owns a name. */
    public static void adopt(Draft draft, JobKey job, Set<String> names) {
        long created = draft.state().job(job).map(JobOutline::createIndex).orElse(draft.index());
        for (String name : names) {
            if (!ServiceNameKey.isReserved(name)) {
                boolean approved = find(draft.state(), name, job)
                        .filter(ServiceClaim::approved)
                        .isPresent();
                put(draft, new ServiceClaim(name, job, Math.min(created, rank(draft, name, job)), approved, List.of()));
            }
        }
    }

    public static boolean areComplete(State state) {
        return state.table(Kind.CLAIMS_COMPLETE).get(ClaimsComplete.KEY).isPresent();
    }

    /** Returns whether that was a change. */
    public static boolean setComplete(Draft draft, boolean complete) {
        if (areComplete(draft.state()) == complete) {
            return false;
        }
        if (complete) {
            draft.put(Kind.CLAIMS_COMPLETE, new ClaimsComplete(draft.index()), Cause.INTERNAL);
        } else {
            draft.remove(Kind.CLAIMS_COMPLETE, new ClaimsComplete(draft.index()), Cause.INTERNAL);
        }
        return true;
    }

    /** Ends the claims of a job that was purged or collected, once its allocations have left Consul. */
    public static void releaseIfGone(Draft draft, JobKey job) {
        State state = draft.state();
        if (state.job(job).isEmpty()
                && state.table(Kind.SERVICE_CLAIM).ofJob(job).findAny().isPresent()
                && state.table(Kind.ALLOCATION).ofJob(job).allMatch(Allocation::isSettled)) {
            state.table(Kind.SERVICE_CLAIM)
                    .ofJob(job)
                    .forEach(it -> draft.remove(Kind.SERVICE_CLAIM, it, Cause.INTERNAL));
        }
    }

    /** Ends a claim that was unused at that index, unless its job may have taken the name up since. */
    public static boolean releaseUnused(Draft draft, ServiceClaim claim, long unusedAt) {
        State state = draft.state();
        boolean moved = state.job(claim.job())
                        .filter(it -> it.jobModifyIndex() > unusedAt)
                        .isPresent()
                || state.table(Kind.ALLOCATION).ofJob(claim.job()).anyMatch(it -> it.registrationIndex() > unusedAt);
        if (moved || !find(state, claim.name(), claim.job()).equals(Optional.of(claim))) {
            return false;
        }
        draft.remove(Kind.SERVICE_CLAIM, claim, Cause.INTERNAL);
        return true;
    }

    private static Optional<String> refusal(State state, String name, String namespace, Predicate<String> maySubmit) {
        if (ServiceNameKey.isReserved(name)) {
            return Optional.of(ServiceNameKey.RESERVED);
        }
        return NameOwners.opposing(state, name, namespace, maySubmit)
                .map(owner -> (name.equals(ServiceNameKey.EVERY_SERVICE)
                                ? "\"*\" includes the services of the namespace \"" + owner + "\": "
                                : "the name \"" + name + "\" belongs to the namespace \"" + owner + "\": ")
                        + NameOwners.howToShare(name, owner, namespace));
    }

    /** A namespace keeps its rank for as long as any of its jobs holds the name. A newcomer's is behind all others. */
    private static long rank(Draft draft, String name, JobKey job) {
        return draft.state()
                .table(Kind.SERVICE_CLAIM)
                .startingWith(name + "/" + job.namespace() + "/")
                .findFirst()
                .map(ServiceClaim::since)
                .orElseGet(() -> NameOwners.claimsOn(draft.state(), name)
                        .mapToLong(it -> it.since() + 1)
                        .reduce(draft.index(), Math::max));
    }

    private static void limitToStored(Draft draft, ServiceClaim claim) {
        List<SpecHash> stored = Stream.concat(
                        draft.state().versions(claim.job()).stream().map(JobOutline::specHash),
                        draft.state().table(Kind.ALLOCATION).ofJob(claim.job()).map(Allocation::specHash))
                .filter(claim::covers)
                .distinct()
                .toList();
        if (stored.isEmpty()) {
            draft.remove(Kind.SERVICE_CLAIM, claim, Cause.INTERNAL);
        } else {
            put(draft, claim.withLimitedTo(stored));
        }
    }

    private static boolean changesNothing(State state, JobOutline job) {
        return state.job(job.key())
                .filter(it -> it.specHash().equals(job.specHash()) && !it.stop())
                .isPresent();
    }

    private static Optional<ServiceClaim> find(State state, String name, JobKey job) {
        return state.table(Kind.SERVICE_CLAIM).get(ServiceClaim.key(name, job));
    }

    private static void put(Draft draft, ServiceClaim claim) {
        if (!find(draft.state(), claim.name(), claim.job()).equals(Optional.of(claim))) {
            draft.put(Kind.SERVICE_CLAIM, claim, Cause.INTERNAL);
        }
    }
}
