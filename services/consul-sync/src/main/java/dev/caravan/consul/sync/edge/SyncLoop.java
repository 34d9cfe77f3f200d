package dev.caravan.consul.sync.edge;

import dev.caravan.consul.sync.ConsulAgentSync;
import dev.caravan.consul.sync.Registrar;
import dev.caravan.consul.sync.ServedNodes;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.ReportPacing;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import io.quarkus.runtime.Quarkus;
import io.vertx.mutiny.core.Context;
import io.vertx.mutiny.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jboss.logging.Logger;

/** The sync loop runs a {@link Registrar} on one event loop. Events change its state, and {@link #advance} acts. */
final class SyncLoop implements AssignmentListener, AutoCloseable {
    /** The loop reaches the rest of the cluster through this interface. */
    interface Cluster {
        /** Fetches a specification from job-api, and may block. */
        Job job(SpecHash hash) throws IOException, InterruptedException;

        /** Whether job-api wants to be asked before a name is registered. */
        boolean areNamesGuarded();

        /** Asks job-api, and may block. */
        NameRequest.Answer names(NameRequest wanted) throws IOException, InterruptedException;

        void report(StatusReport.FromConsul report);

        void sendHeartbeat(Heartbeat.ConsulSync heartbeat);

        /** Consul has accepted a write. */
        default void wrote(ConsulAgentSync.Attempt attempt) {}
    }

    private static final Logger LOG = Logger.getLogger(SyncLoop.class);
    private static final Duration TICK = Duration.ofSeconds(1);
    /** A node that is silent for longer counts as lost, and its entries go anyway. */
    private static final int TICKS_FOR_NODES_TO_CALL = 20;

    private static final Duration CATALOG_SWEEP = Duration.ofSeconds(5);
    private static final int MAX_FETCHES = 16;

    private final Vertx vertx;
    private final Context context;
    private final ConsulAccess access;
    private final Cluster cluster;
    private final Registrar registrar;
    private final Map<ConsulAgentSync, ConsulAgentLink> links = new HashMap<>();
    private final Set<SpecHash> fetching = new HashSet<>();
    private final Set<SpecHash> failedThisTick = new HashSet<>();
    private final List<Long> timers = new ArrayList<>();
    private final ReportPacing pace = new ReportPacing();
    private boolean pausing;
    private boolean fetchesFail;
    private boolean nameRequestsFail;
    private boolean advanceQueued;
    private boolean closed;
    private volatile long unreachableAgents;

    SyncLoop(Vertx vertx, ServedNodes servedNodes, ConsulAccess access, Cluster cluster) {
        this.vertx = vertx;
        this.context = vertx.getOrCreateContext();
        this.access = access;
        this.cluster = cluster;
        this.registrar = new Registrar(servedNodes, access.credential());
        registrar.doubtStraysFor(TICKS_FOR_NODES_TO_CALL);
    }

    void start() {
        var sweep = new CatalogSweep(registrar);
        context.runOnContext(() -> {
            every(TICK, this::tick);
            every(Heartbeat.INTERVAL, () -> cluster.sendHeartbeat(registrar.heartbeat()));
            every(CATALOG_SWEEP, () -> sweep.start(links.values()));
        });
    }

    @Override
    public void replaced(List<NodeView> nodes) {
        onLoop(() -> {
            registrar.guardNames(cluster.areNamesGuarded());
            registrar.replaced(nodes);
        });
    }

    @Override
    public void changed(NodeView view, List<Allocation> changed) {
        onLoop(() -> registrar.changed(view, changed));
    }

    @Override
    public void revoked() {
        onLoop(registrar::revoked);
    }

    /** Going on with a view that stands still would undo what a newer consul-sync writes. */
    @Override
    public void tooOld(String reason) {
        LOG.errorf("Stopping, and leaving Consul as it is: %s", reason);
        close();
        Quarkus.asyncExit(1);
    }

    @Override
    public void close() {
        context.runOnContext(() -> {
            closed = true;
            timers.forEach(vertx::cancelTimer);
            links.values().forEach(ConsulAgentLink::close);
        });
    }

    /** The count is at most a second old. Any thread may ask. */
    long unreachableAgents() {
        return unreachableAgents;
    }

    private void tick() {
        registrar.guardNames(cluster.areNamesGuarded());
        registrar.tick();
        unreachableAgents =
                registrar.agents().stream().filter(ConsulAgentSync::isLost).count();
        failedThisTick.clear();
        var retired = new HashSet<>(links.keySet());
        registrar.agents().forEach(retired::remove);
        retired.forEach(agent -> Objects.requireNonNull(links.remove(agent)).close());
        queueAdvance();
    }

    /** Events that arrive together share one advance, and so one report for each node. */
    private void queueAdvance() {
        if (!advanceQueued) {
            advanceQueued = true;
            context.runOnContext(this::advance);
        }
    }

    private void advance() {
        advanceQueued = false;
        if (closed) {
            return;
        }
        Instant now = Instant.now();
        for (ConsulAgentSync agent : registrar.agents()) {
            links.computeIfAbsent(
                            agent,
                            _ -> new ConsulAgentLink(
                                    vertx, registrar, agent, access, cluster::wrote, this::queueAdvance))
                    .advance(now);
        }
        report(now);
        registrar
                .nextNameRequest()
                .ifPresent(request -> Thread.ofVirtual().name("name-request").start(() -> ask(request)));
        for (SpecHash hash : registrar.missingJobs()) {
            if (fetching.size() >= MAX_FETCHES) {
                break;
            }
            if (!failedThisTick.contains(hash) && fetching.add(hash)) {
                Thread.ofVirtual().name("job-fetch").start(() -> fetch(hash));
            }
        }
    }

    private void report(Instant now) {
        List<StatusReport.FromConsul> due = pausing ? List.of() : registrar.reports(now);
        if (!due.isEmpty()) {
            due.forEach(cluster::report);
            pausing = true;
            vertx.setTimer(pace.after(System.nanoTime()).toMillis(), _ -> {
                pausing = false;
                queueAdvance();
            });
        }
    }

    private void fetch(SpecHash hash) {
        try {
            Job job = cluster.job(hash);
            onLoop(() -> {
                fetching.remove(hash);
                fetchesFail = false;
                registrar.jobFetched(hash, job);
            });
        } catch (IOException | InterruptedException | RuntimeException e) {
            onLoop(() -> {
                fetching.remove(hash);
                failedThisTick.add(hash);
                if (!fetchesFail) {
                    fetchesFail = true;
                    LOG.warnf("Cannot fetch a job from job-api, and will keep trying: %s", e.toString());
                }
            });
        }
    }

    private void ask(NameRequest request) {
        try {
            List<NameRequest.Verdict> verdicts = cluster.names(request).verdicts();
            onLoop(() -> {
                nameRequestsFail = false;
                registrar.namesAnswered(verdicts);
            });
        } catch (IOException | InterruptedException | RuntimeException e) {
            onLoop(() -> {
                registrar.namesAnswered(List.of());
                if (!nameRequestsFail) {
                    nameRequestsFail = true;
                    LOG.warnf("Cannot ask job-api about the names of services, and will keep trying: %s", e.toString());
                }
            });
        }
    }

    private void onLoop(Runnable event) {
        context.runOnContext(() -> {
            event.run();
            queueAdvance();
        });
    }

    private void every(Duration interval, Runnable action) {
        timers.add(vertx.setPeriodic(interval.toMillis(), _ -> action.run()));
    }
}
