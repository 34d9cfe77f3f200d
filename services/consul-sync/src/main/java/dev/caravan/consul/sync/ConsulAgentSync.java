package dev.caravan.consul.sync;

import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.diff.HeldCheck;
import dev.caravan.consul.diff.HeldService;
import dev.caravan.consul.diff.OwnerMarks;
import dev.caravan.consul.diff.RegistrationDiff;
import dev.caravan.consul.diff.WantedService;
import dev.caravan.consul.report.ConsulStatus;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.workload.Registration;
import dev.caravan.workload.ResolvedCheck;
import dev.caravan.workload.ServiceId;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * This class decides what to write to one Consul agent, and when to list its services again. It is told of every
 * outcome and does no I/O.
 *
 * <p>An allocation has one write under way at a time. A committed change goes ahead of any repairs that are waiting.
 */
public final class ConsulAgentSync {
    /** A Consul agent applies writes one by one, so more would only queue there, ahead of what is urgent. */
    private static final int MAX_WRITES = 4;

    /** An attempt is a write that the caller is to make, and to answer with its outcome. A repair mends drift. */
    public record Attempt(AllocId allocation, ConsulWrite write, boolean repair) {}

    private sealed interface Contact {
        /** Nothing is written until a listing shows what is there. */
        record Unsure() implements Contact {}

        record Listed() implements Contact {}

        record Lost(String reason) implements Contact {}
    }

    private final URI url;
    private final BiPredicate<AllocId, OwnerMarks> ours;
    private final Consumer<AllocId> onChange;
    private final Map<AllocId, AllocationIntent> intents = new HashMap<>();
    private final HeldServices heldServices = new HeldServices();
    private final CatalogDamage catalogDamage = new CatalogDamage();
    private final RefusedWrites refusals = new RefusedWrites();
    private final GatewayEntries gateways;
    private final Set<AllocId> changes = new LinkedHashSet<>();
    private final Set<AllocId> repairs = new LinkedHashSet<>();
    private final Set<AllocId> beingWritten = new HashSet<>();
    private Contact contact = new Contact.Unsure();
    private boolean listingDue = true;
    private boolean listingOutdated;

    /**
     * @param ours whether an entry with these marks, whose allocation is not known here, is to be removed
     * @param onChange hears of each allocation whose Consul status may have changed
     */
    ConsulAgentSync(URI url, BiPredicate<AllocId, OwnerMarks> ours, Consumer<AllocId> onChange) {
        this.url = url;
        this.ours = ours;
        this.onChange = onChange;
        gateways = new GatewayEntries(onChange);
    }

    public URI url() {
        return url;
    }

    public GatewayEntries gateways() {
        return gateways;
    }

    void want(AllocationIntent intent) {
        gateways.want(intent.allocation(), intent.entries());
        intents.put(intent.allocation().id(), intent);
        changes.add(intent.allocation().id());
    }

    void forget(AllocId allocation) {
        intents.remove(allocation);
        gateways.forget(allocation);
        changes.add(allocation);
    }

    /** Looks again at entries of unknown allocations, after a change in which nodes are served. */
    void reconsiderStrays() {
        heldServices.allocations().stream()
                .filter(id -> !intents.containsKey(id))
                .forEach(repairs::add);
    }

    void retryRefused() {
        repairs.addAll(refusals.allocations());
    }

    public Optional<Attempt> nextWrite(Instant now) {
        while (isReachable() && beingWritten.size() < MAX_WRITES && !(changes.isEmpty() && repairs.isEmpty())) {
            boolean repair = changes.isEmpty();
            Iterator<AllocId> queue = (repair ? repairs : changes).iterator();
            AllocId allocation = queue.next();
            queue.remove();
            if (beingWritten.contains(allocation)) {
                continue;
            }
            List<ConsulWrite> needed = needed(allocation);
            refusals.retain(allocation, needed);
            for (ConsulWrite write : needed) {
                if (refusals.allows(allocation, write, now)) {
                    beingWritten.add(allocation);
                    heldServices.writeBegan(allocation);
                    catalogDamage.writeBegan(allocation, write.service());
                    return Optional.of(new Attempt(allocation, write, repair));
                }
            }
        }
        return Optional.empty();
    }

    public void accepted(Attempt attempt) {
        heldServices.apply(attempt.allocation(), attempt.write());
        finish(attempt);
    }

    public void refused(Attempt attempt, String reason, Instant now) {
        refusals.add(attempt.allocation(), attempt.write(), reason, now);
        finish(attempt);
    }

    /** The write may or may not have happened, and only a listing begun from now on can tell. */
    public void unanswered(Attempt attempt, String reason, Instant now) {
        if (isReachable()) {
            contact = new Contact.Unsure();
        }
        listingOutdated = true;
        listingDue = true;
        refused(attempt, reason, now);
    }

    /** Something may have changed in the Consul agent. Any number of calls cost one listing. */
    public void suspectDrift() {
        listingDue = true;
    }

    public void catalogWatchBegan() {
        catalogDamage.watchBegan(beingWritten);
    }

    /** Takes what the catalog holds under this Consul agent's node. */
    public void catalogWatchReturned(List<HeldService> catalog) {
        catalogDamage.watchReturned(catalog, this::wanted);
        suspectDrift();
    }

    public boolean isListingDue() {
        return listingDue;
    }

    public void listingBegan() {
        listingDue = false;
        listingOutdated = false;
        heldServices.listingBegan(beingWritten);
        catalogDamage.listingBegan();
    }

    public void listed(List<HeldService> listing) {
        if (listingOutdated) {
            return;
        }
        Set<AllocId> changed = new HashSet<>(heldServices.take(listing));
        changed.addAll(catalogDamage.listed(this::isIntact));
        listingDue |= heldServices.wasWrittenDuringListing();
        if (!isReachable()) {
            contact = new Contact.Listed();
            changed.addAll(intents.keySet());
            reconsiderStrays();
        }
        repairs.addAll(changed);
        changed.forEach(onChange);
    }

    public void listingFailed(String reason) {
        catalogDamage.forget();
        listingDue = true;
        if (!isLost()) {
            contact = new Contact.Lost(reason);
            intents.keySet().forEach(onChange);
        }
    }

    public boolean isReachable() {
        return contact instanceof Contact.Listed;
    }

    public boolean isLost() {
        return contact instanceof Contact.Lost;
    }

    /** Consul announces a change of status, but not a new reason for the same failure. */
    public boolean hasFailingChecks() {
        return intents.keySet().stream()
                .flatMap(allocation -> heldServices.of(allocation).values().stream())
                .flatMap(service -> service.checks().values().stream())
                .anyMatch(check -> check.status() != CheckStatus.PASSING);
    }

    boolean holdsAnyOf(AllocId allocation) {
        return !heldServices.of(allocation).isEmpty();
    }

    /** Returns whether there is nothing left that can be done here, once no node uses this Consul agent. */
    boolean isFinished() {
        return isLost()
                || (isReachable()
                        && beingWritten.isEmpty()
                        && heldServices.allocations().stream()
                                .allMatch(id -> needed(id).isEmpty()));
    }

    /** Returns empty while there is nothing to say yet: a write is still to be tried. */
    Optional<ConsulStatus> status(AllocationIntent intent) {
        return switch (contact) {
            case Contact.Unsure _ -> Optional.empty();
            case Contact.Lost(var reason) -> Optional.of(intent.blockedBy(reason));
            case Contact.Listed _ -> statusAsListed(intent);
        };
    }

    private Optional<ConsulStatus> statusAsListed(AllocationIntent intent) {
        AllocId id = intent.allocation().id();
        var problems = new ArrayList<>(intent.unresolved());
        problems.addAll(gateways.problemsOf(id));
        long basis = intent.allocation().registrationIndex();
        List<ConsulWrite> needed = needed(id);
        if (needed.isEmpty() && beingWritten.contains(id)) {
            return Optional.empty();
        }
        for (ConsulWrite write : needed) {
            Optional<String> reason = refusals.reason(id, write);
            if (reason.isEmpty()) {
                return Optional.empty();
            }
            if (write instanceof ConsulWrite.Register register) {
                Registration service = register.entry().service();
                problems.add(new ConsulStatus.Problem(service.name(), service.task(), reason.get()));
            } else {
                String name = Objects.requireNonNull(heldServices.of(id).get(write.service()))
                        .name();
                problems.add(new ConsulStatus.Problem(name, null, "not removed yet: " + reason.get()));
                // The node's agent takes a confirmation to mean that no more traffic will come.
                basis = intent.allocation().registrations().basis();
            }
        }
        List<String> services = heldServices.of(id).keySet().stream()
                .map(ServiceId::value)
                .sorted()
                .toList();
        return Optional.of(new ConsulStatus(basis, services, checks(intent), problems));
    }

    private Map<CheckKey, ConsulStatus.CheckState> checks(AllocationIntent intent) {
        var seen = new HashMap<CheckKey, ConsulStatus.CheckState>();
        for (WantedService entry : intent.entries()) {
            HeldService service = heldServices.of(intent.allocation().id()).get(entry.id());
            for (ResolvedCheck check : entry.service().checks()) {
                HeldCheck held = service == null ? null : service.checks().get(check.id());
                if (held != null) {
                    seen.put(
                            check.key(),
                            new ConsulStatus.CheckState(
                                    check.name(), held.status(), held.output().summaryFor(check.declared())));
                }
            }
        }
        return seen;
    }

    private List<ConsulWrite> needed(AllocId allocation) {
        AllocationIntent intent = intents.get(allocation);
        Map<ServiceId, HeldService> held = heldServices.of(allocation);
        if (intent == null) {
            return RegistrationDiff.between(
                    allocation,
                    List.of(),
                    held,
                    each -> OwnerMarks.in(each.meta())
                            .filter(marks -> ours.test(allocation, marks))
                            .isPresent());
        }
        if (!intent.known()) {
            return List.of();
        }
        // A Consul agent does not pass on a registration that it already holds, so it must first let go of a damaged
        // one.
        Stream<ConsulWrite> resets =
                held.keySet().stream().filter(catalogDamage::includes).map(ConsulWrite.Deregister::new);
        // An id that names an allocation of ours is proof enough, even if someone has wiped the marks.
        return Stream.concat(resets, RegistrationDiff.between(allocation, intent.entries(), held, _ -> true).stream())
                .toList();
    }

    private Optional<WantedService> wanted(ServiceId service) {
        return service.allocation().map(intents::get).stream()
                .flatMap(intent -> intent.entries().stream())
                .filter(entry -> entry.id().equals(service))
                .findAny();
    }

    private boolean isIntact(ServiceId service) {
        HeldService held = heldServices.of(service.allocation().orElseThrow()).get(service);
        return held != null
                && wanted(service).filter(entry -> entry.matchesService(held)).isPresent();
    }

    private void finish(Attempt attempt) {
        beingWritten.remove(attempt.allocation());
        changes.add(attempt.allocation());
        onChange.accept(attempt.allocation());
    }
}
