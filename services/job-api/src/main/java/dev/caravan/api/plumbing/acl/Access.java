package dev.caravan.api.plumbing.acl;

import dev.caravan.api.plumbing.acl.Policy.Area;
import dev.caravan.api.plumbing.acl.Policy.Grant;
import dev.caravan.api.plumbing.acl.Policy.Level;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.Policy.VolumeCapability;
import dev.caravan.ledger.state.Refusal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An access tells what a set of policies allows. For any name only the closest label counts; rules with that label add
 * up, and a denial among them wins.
 */
public final class Access {
    public static final Access ALL = new Access(true, List.of(), null);
    public static final Access NOTHING = new Access(false, List.of(), null);

    /** Keys join a namespace and a name with a slash, so one with a slash could reach into another. */
    private static final Pattern NAMESPACE = Pattern.compile("[a-zA-Z0-9-]{1,128}");

    private final boolean management;
    private final List<Policy> policies;
    private final @Nullable AuthenticatedTask workload;

    /** A list asks once for each item. */
    private final Map<String, Set<Capability>> byNamespace = new ConcurrentHashMap<>(2);

    private Access(boolean management, List<Policy> policies, @Nullable AuthenticatedTask workload) {
        this.management = management;
        this.policies = policies;
        this.workload = workload;
    }

    /** @param workload if it is a task that asks; it may read its own variables and its namespace's services */
    public static Access of(List<Policy> policies, @Nullable AuthenticatedTask workload) {
        return new Access(false, policies, workload);
    }

    /** Nomad's clients look for these words. */
    public static Refusal denied() {
        return new Refusal(Refusal.Reason.FORBIDDEN, "Permission denied");
    }

    public static Refusal denied(String why) {
        return new Refusal(Refusal.Reason.FORBIDDEN, "Permission denied: " + why);
    }

    public boolean isManagement() {
        return management;
    }

    public boolean may(String namespace, Capability wanted) {
        return management || allows(in(namespace), wanted, Capability.DENY);
    }

    public boolean maySomewhere(Capability wanted) {
        return management
                || policies.stream()
                        .flatMap(policy -> policy.namespaces().stream())
                        .anyMatch(grant -> allows(grant.capabilities(), wanted, Capability.DENY));
    }

    public boolean mayReadServices(String namespace) {
        return may(namespace, Capability.READ_JOB) || isOwn(namespace);
    }

    /** Whether anything at all is allowed there. */
    public boolean knowsOf(String namespace) {
        if (management || isOwn(namespace)) {
            return true;
        }
        Set<Capability> held = in(namespace);
        return !held.contains(Capability.DENY)
                && (!held.isEmpty()
                        || variables(namespace)
                                .anyMatch(it -> !it.capabilities().contains(VariableCapability.DENY)));
    }

    public boolean mayVariable(String namespace, String path, VariableCapability wanted) {
        if (management) {
            return true;
        }
        Set<VariableCapability> held = closest(variables(namespace)
                .filter(it -> it.path().matches(path))
                .map(it -> new Grant<>(
                        new Glob(it.namespace().text() + " " + it.path().text()), it.capabilities())));
        if (held.contains(VariableCapability.DENY) || in(namespace).contains(Capability.DENY)) {
            return false;
        }
        boolean reads = held.contains(VariableCapability.READ)
                || (workload != null
                        && isOwn(namespace)
                        && workload.ownVariables().contains(path));
        return held.contains(wanted)
                || (reads && (wanted == VariableCapability.READ || wanted == VariableCapability.LIST));
    }

    /** Tells whether the path may be written in any namespace at all. */
    public boolean mayWriteSomeVariable(String path) {
        return management
                || policies.stream()
                        .flatMap(policy -> policy.variables().stream())
                        .anyMatch(it ->
                                it.path().matches(path) && it.capabilities().contains(VariableCapability.WRITE));
    }

    public boolean mayPool(String pool, PoolCapability wanted) {
        return management || allows(named(pool, Policy::nodePools), wanted, PoolCapability.DENY);
    }

    public boolean mayWriteSomePool() {
        return management
                || policies.stream()
                        .flatMap(policy -> policy.nodePools().stream())
                        .anyMatch(grant -> allows(grant.capabilities(), PoolCapability.WRITE, PoolCapability.DENY));
    }

    public boolean mayMount(String hostVolume, boolean readOnly) {
        Set<VolumeCapability> held = named(hostVolume, Policy::hostVolumes);
        return management
                || allows(held, VolumeCapability.MOUNT_READWRITE, VolumeCapability.DENY)
                || (readOnly && allows(held, VolumeCapability.MOUNT_READONLY, VolumeCapability.DENY));
    }

    public boolean has(Area area, Level wanted) {
        return management
                || policies.stream()
                        .flatMap(policy -> Stream.ofNullable(policy.areas().get(area)))
                        .max(Comparator.naturalOrder())
                        .filter(level -> level != Level.DENY && level.compareTo(wanted) >= 0)
                        .isPresent();
    }

    private boolean isOwn(String namespace) {
        return workload != null
                && workload.namespace().equals(namespace)
                && !in(namespace).contains(Capability.DENY);
    }

    private Set<Capability> in(String namespace) {
        return byNamespace.computeIfAbsent(
                namespace,
                it -> NAMESPACE.matcher(it).matches() ? named(it, Policy::namespaces) : Set.of(Capability.DENY));
    }

    private Stream<Policy.VariableGrant> variables(String namespace) {
        return policies.stream()
                .flatMap(policy -> policy.variables().stream())
                .filter(it -> it.namespace().matches(namespace));
    }

    private <C> Set<C> named(String name, Function<Policy, List<Grant<C>>> section) {
        return closest(policies.stream()
                .flatMap(policy -> section.apply(policy).stream())
                .filter(grant -> grant.name().matches(name)));
    }

    private static <C> Set<C> closest(Stream<Grant<C>> matching) {
        List<Grant<C>> all = matching.toList();
        if (all.isEmpty()) {
            return Set.of();
        }
        Glob best = Collections.max(all.stream().map(Grant::name).toList(), Glob.CLOSENESS);
        return all.stream()
                .filter(grant -> grant.name().equals(best))
                .flatMap(grant -> grant.capabilities().stream())
                .collect(Collectors.toSet());
    }

    private static <C> boolean allows(Set<C> held, C wanted, C denial) {
        return held.contains(wanted) && !held.contains(denial);
    }
}
