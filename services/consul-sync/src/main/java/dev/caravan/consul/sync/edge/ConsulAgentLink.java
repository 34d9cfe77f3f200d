package dev.caravan.consul.sync.edge;

import dev.caravan.consul.diff.ConfigEntry;
import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.diff.HeldService;
import dev.caravan.consul.sync.ConsulAgentSync;
import dev.caravan.consul.sync.Registrar;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jboss.logging.Logger;

/**
 * A link carries out what a {@link ConsulAgentSync} decides, and watches its Consul agent.
 *
 * <p>A Consul agent's own lists cannot be watched, but it passes every change on to the catalog at once. So two
 * blocking queries on its node in the catalog signal when to list again, and its own lists remain the truth.
 */
final class ConsulAgentLink {
    private static final Logger LOG = Logger.getLogger(ConsulAgentLink.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration WATCH_RETRY = Duration.ofSeconds(1);
    private static final Duration SHORTEST_REST = Duration.ofMillis(50);
    private static final Duration LONGEST_REST = Duration.ofMillis(500);
    private static final Duration LONGEST_REST_IN_A_BURST = Duration.ofSeconds(1);
    private static final Duration FAILING_CHECKS_POLL = Duration.ofSeconds(2);

    private final Vertx vertx;
    private final Registrar registrar;
    private final ConsulAgentSync agent;
    private final ConsulApi api;
    private final Consumer<ConsulAgentSync.Attempt> onWritten;
    private final Runnable onProgress;
    private Optional<String> datacenter = Optional.empty();
    private final boolean usesAcls;
    private boolean catalogInDoubt;
    private boolean listing;
    private int changesSinceListing;
    private boolean closed;
    private Duration rest = SHORTEST_REST;
    private long pollTimer = -1;
    /**
     * The generation rises when contact is lost, which ends the watches: the Consul agent may return under another
     * name.
     */
    private int generation;

    private boolean watching;

    ConsulAgentLink(
            Vertx vertx,
            Registrar registrar,
            ConsulAgentSync agent,
            ConsulAccess access,
            Consumer<ConsulAgentSync.Attempt> onWritten,
            Runnable onProgress) {
        this.vertx = vertx;
        this.registrar = registrar;
        this.agent = agent;
        this.api = new ConsulApi(vertx, agent.url(), access);
        this.onWritten = onWritten;
        this.onProgress = onProgress;
        this.usesAcls = !access.token().isEmpty();
        this.catalogInDoubt = usesAcls;
    }

    /** Starts whatever can be started now. */
    void advance(Instant now) {
        for (var next = agent.nextWrite(now); next.isPresent(); next = agent.nextWrite(now)) {
            write(next.get());
        }
        if (agent.isReachable()) {
            agent.gateways().nextDue(now).ifPresent(this::reconcile);
        }
        if (!listing && agent.isListingDue()) {
            list();
        }
    }

    ConsulApi api() {
        return api;
    }

    /**
     * A Consul agent passes a removal on to the catalog with the token that the entry came with. If that token is dead,
     * it reports success and the catalog keeps the entry. So with ACLs, a removal is followed by a look there.
     */
    Uni<Void> clearStranded() {
        Optional<String> name = catalogInDoubt && agent.isReachable() ? registrar.nameOf(agent) : Optional.empty();
        if (name.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        catalogInDoubt = false;
        return api.removeFromCatalog(name.get(), entry -> registrar.isStranded(entry, agent))
                .onFailure()
                .invoke(() -> catalogInDoubt = true);
    }

    /** Returns empty unless the Consul agent can be reached now. */
    Optional<String> datacenter() {
        return agent.isReachable() ? datacenter.or(() -> Optional.of("")) : Optional.empty();
    }

    void close() {
        closed = true;
        generation++;
        api.close();
    }

    private void write(ConsulAgentSync.Attempt attempt) {
        changesSinceListing += attempt.repair() ? 0 : 1;
        api.perform(attempt.write())
                .subscribe()
                .with(
                        _ -> {
                            agent.accepted(attempt);
                            onWritten.accept(attempt);
                            catalogInDoubt |= usesAcls && attempt.write() instanceof ConsulWrite.Deregister;
                            onProgress.run();
                        },
                        failure -> {
                            if (failure instanceof ConsulApi.Refused) {
                                agent.refused(attempt, api.explain(failure), Instant.now());
                            } else {
                                agent.unanswered(attempt, api.explain(failure), Instant.now());
                            }
                            onProgress.run();
                        });
    }

    private void reconcile(ConfigEntry wanted) {
        api.configEntry(wanted)
                .chain(held -> switch (wanted.stepFrom(held)) {
                    case ConfigEntry.Step.Leave(var problem) -> Uni.createFrom().item(problem);
                    case ConfigEntry.Step.Put put -> api.put(wanted, put).replaceWith(Optional.<String>empty());
                })
                .onFailure()
                .recoverWithItem(failure -> Optional.of(wanted + " was not written: " + api.explain(failure)))
                .subscribe()
                .with(problem -> {
                    agent.gateways().reconciled(wanted, problem, Instant.now());
                    onProgress.run();
                });
    }

    private void list() {
        listing = true;
        agent.listingBegan();
        long began = System.nanoTime();
        api.list()
                .subscribe()
                .with(held -> listed(held, Duration.ofNanos(System.nanoTime() - began)), this::listingFailed);
    }

    private void listed(List<HeldService> held, Duration took) {
        if (agent.isLost()) {
            LOG.infof("Consul at %s answers again", agent.url());
        }
        agent.listed(held);
        if (!watching) {
            watching = true;
            identify(generation);
        }
        vertx.cancelTimer(pollTimer);
        if (agent.hasFailingChecks()) {
            pollTimer =
                    after(Collections.max(List.of(FAILING_CHECKS_POLL, took.multipliedBy(20))), this::requestListing);
        }
        rest = restAfter(took, changesSinceListing > 1);
        changesSinceListing = 0;
        allowListingAfter(rest);
    }

    /**
     * Resting three times as long as a listing took lets changes coalesce, and leaves Consul time for writes. In a
     * burst, each write of ours asks for a listing that is longer than the last, so the rest is longer too.
     */
    private static Duration restAfter(Duration took, boolean burst) {
        Duration longest = burst ? LONGEST_REST_IN_A_BURST : LONGEST_REST;
        return Duration.ofNanos(
                Math.clamp((burst ? 10 : 3) * took.toNanos(), SHORTEST_REST.toNanos(), longest.toNanos()));
    }

    private void listingFailed(Throwable failure) {
        String reason = api.explain(failure);
        if (!agent.isLost() && !closed) {
            LOG.warnf("%s. Will keep trying", reason);
        }
        agent.listingFailed(reason);
        generation++;
        watching = false;
        allowListingAfter(RETRY);
    }

    private void allowListingAfter(Duration pause) {
        after(pause, () -> {
            listing = false;
            onProgress.run();
        });
        onProgress.run();
    }

    /** A token need not be allowed to ask the Consul agent's name. The node's word for it then serves. */
    private void identify(int ofGeneration) {
        api.identity()
                .subscribe()
                .with(
                        self -> {
                            datacenter = Optional.of(self.datacenter());
                            registrar.identified(agent, self.name());
                            watch(ofGeneration);
                        },
                        _ -> watch(ofGeneration));
    }

    private void watch(int ofGeneration) {
        Optional<String> name = registrar.nameOf(agent);
        if (name.isEmpty()) {
            watchFailed(ofGeneration);
            return;
        }
        repeat(index -> watchServices(name.get(), index, ofGeneration), 0, ofGeneration);
        repeat(index -> api.awaitChecks(name.get(), index).map(ConsulApi.Watched::index), 0, ofGeneration);
    }

    private Uni<Long> watchServices(String name, long index, int ofGeneration) {
        agent.catalogWatchBegan();
        return api.awaitServices(name, index).map(catalog -> {
            if (ofGeneration == generation) {
                agent.catalogWatchReturned(catalog.content());
            }
            return catalog.index();
        });
    }

    /** Makes a blocking query again and again, each time from the index that it last gave. */
    private void repeat(LongFunction<Uni<Long>> query, long index, int ofGeneration) {
        if (ofGeneration != generation) {
            return;
        }
        query.apply(index)
                .subscribe()
                .with(
                        latest -> {
                            requestListing();
                            // Consul asks watchers to drop an index that went backwards, and to limit their rate.
                            long next = latest < index ? 0 : Math.max(1, latest);
                            after(rest, () -> repeat(query, next, ofGeneration));
                        },
                        _ -> watchFailed(ofGeneration));
    }

    /** Where watches keep failing, as without a leader, this amounts to polling. */
    private void watchFailed(int ofGeneration) {
        if (ofGeneration == generation) {
            int current = ++generation;
            requestListing();
            after(WATCH_RETRY, () -> {
                if (current == generation) {
                    identify(current);
                }
            });
        }
    }

    private void requestListing() {
        agent.suspectDrift();
        onProgress.run();
    }

    private long after(Duration pause, Runnable action) {
        return vertx.setTimer(Math.max(1, pause.toMillis()), _ -> {
            if (!closed) {
                action.run();
            }
        });
    }
}
