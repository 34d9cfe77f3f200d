package dev.caravan.api.features.names.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.names.NameAdmission;
import dev.caravan.api.features.names.NamesInUse;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.ledger.names.ClaimRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.ledger.state.Table;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.names.ServiceClaim;
import dev.caravan.model.names.ServiceNameKey;
import dev.caravan.model.text.Texts;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Gatherers;

/** The name guard decides, with ACLs on, which job may use which name in Consul. */
@Singleton
public class NameGuard {
    private static final int JOBS_PER_COMMIT = 100;
    private static final int LONGEST_NAME = 255;

    private final Store store;
    private final Blobs blobs;
    private final boolean acls;
    private CompletableFuture<Void> adoption = CompletableFuture.completedFuture(null);

    NameGuard(Store store, Blobs blobs, JobApiConfig settings) {
        this.store = store;
        this.blobs = blobs;
        this.acls = settings.acl().enabled();
    }

    /** The jobs that this replica stores will have no claims, so they must be adopted if ACLs are turned on again. */
    void start(@Observes StartupEvent started) {
        if (!acls && ClaimRules.areComplete(store.state())) {
            commit(draft -> ClaimRules.setComplete(draft, false));
        }
    }

    public boolean isOn(State state) {
        return NameAdmission.isGuarded(acls, state.formatLevel());
    }

    public Uni<NameAdmission> admission(Query query) {
        return adopted().replaceWith(new NameAdmission(acls, query.caller().access()));
    }

    /** Decides the uses, and claims the names that are free. It commits only for those. */
    public Uni<List<NameRequest.Verdict>> decide(List<NameRequest.Use> uses) {
        if (!isOn(store.state())) {
            return Uni.createFrom().item(verdicts(store.state(), uses, (_, _) -> Optional.empty()));
        }
        return adopted().chain(() -> {
            State state = store.state();
            List<NameRequest.Verdict> verdicts =
                    verdicts(state, uses, (it, name) -> ClaimRules.refusal(state, it, name));
            boolean claimed = verdicts.stream()
                    .filter(it -> it.refusal().isEmpty())
                    .map(NameRequest.Verdict::use)
                    .allMatch(use -> ClaimRules.holds(
                            state, state.allocation(use.allocation()).orElseThrow(), use.name()));
            return claimed
                    ? Uni.createFrom().item(verdicts)
                    : store.commit(Write.of(draft ->
                                    verdicts(draft.state(), uses, (it, name) -> ClaimRules.use(draft, it, name))))
                            .map(Write.Done::value);
        });
    }

    /** Fails unless the allocation may act as the service. */
    public Uni<Void> requireUsable(AllocId allocation, String service) {
        if (ServiceNameKey.isReserved(service)) {
            throw unusable(service, ServiceNameKey.RESERVED);
        }
        String name = ServiceNameKey.of(service)
                .filter(it -> !it.equals(ServiceNameKey.EVERY_SERVICE))
                .orElseThrow(() -> unusable(service, "that is not a name which Consul can hold"));
        return decide(List.of(new NameRequest.Use(allocation, name)))
                .invoke(verdicts -> {
                    String refusal = verdicts.isEmpty()
                            ? "its allocation is gone"
                            : verdicts.getFirst().refusal();
                    if (!refusal.isEmpty()) {
                        throw unusable(service, refusal);
                    }
                })
                .replaceWithVoid();
    }

    /** Ends the claims on names that their jobs no longer use. This method blocks. */
    public void releaseUnused() {
        State state = store.state();
        Table<ServiceClaim> claims = state.table(Kind.SERVICE_CLAIM);
        claims.all()
                .map(ServiceClaim::job)
                .distinct()
                .flatMap(job -> {
                    Set<String> used = namesInUse(state, job);
                    return claims.ofJob(job).filter(it -> !used.contains(it.name()));
                })
                .gather(Gatherers.windowFixed(JOBS_PER_COMMIT))
                .forEach(unused -> commit(draft -> unused.stream()
                        .filter(it -> ClaimRules.releaseUnused(draft, it, state.index()))
                        .toList()));
    }

    private static Refusal unusable(String service, String reason) {
        return new Refusal(
                Refusal.Reason.FORBIDDEN, "service \"" + Texts.shortened(service, LONGEST_NAME) + "\": " + reason);
    }

    private static List<NameRequest.Verdict> verdicts(
            State state, List<NameRequest.Use> uses, BiFunction<Allocation, String, Optional<String>> refusal) {
        return uses.stream()
                .flatMap(use -> state.allocation(use.allocation()).stream()
                        .map(it -> new NameRequest.Verdict(
                                use, refusal.apply(it, use.name()).orElse(""))))
                .toList();
    }

    /** No name is decided before the jobs that were stored without claims have theirs. */
    private Uni<Void> adopted() {
        State state = store.state();
        return !isOn(state) || ClaimRules.areComplete(state)
                ? Uni.createFrom().voidItem()
                : Uni.createFrom().completionStage(this::sharedAdoption);
    }

    /** Each caller gets a copy, so that one who gives up cancels nothing for the others. */
    private synchronized CompletableFuture<Void> sharedAdoption() {
        if (adoption.isDone()) {
            adoption = CompletableFuture.runAsync(
                    this::adopt,
                    work -> Thread.ofVirtual().name("name-adoption").start(work));
        }
        return adoption.copy();
    }

    private void adopt() {
        State state = store.confirmedState().await().indefinitely();
        if (ClaimRules.areComplete(state)) {
            return;
        }
        NamesInUse.candidates(state).stream()
                .map(job -> Map.entry(job, namesInUse(state, job)))
                .gather(Gatherers.windowFixed(JOBS_PER_COMMIT))
                .forEach(jobs -> commit(draft -> {
                    jobs.forEach(it -> ClaimRules.adopt(draft, it.getKey(), it.getValue()));
                    return jobs.size();
                }));
        commit(draft -> ClaimRules.setComplete(draft, true));
    }

    private Set<String> namesInUse(State state, JobKey job) {
        return NamesInUse.of(
                state, job, blobs.specs(NamesInUse.specsOf(state, job)).await().indefinitely());
    }

    private <R> void commit(Function<Draft, R> rule) {
        store.commit(Write.of(rule)).await().indefinitely();
    }
}
