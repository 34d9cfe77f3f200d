package dev.caravan.agent.mesh;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.workload.SidecarChecks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A proxy watchdog checks that one proxy has its listeners and keeps getting updates, which makes it ready. Past the
 * deadline without that, it is stalled: that gives an event and a failing check, and {@link ProxyRecovery} says what to do about it.
 */
final class ProxyWatchdog {
    static final String STALLED = "Proxy Stalled";
    static final String RECOVERED = "Proxy Recovered";

    /** A finding is what one look at the proxy has shown. */
    private sealed interface Finding {
        /** @param leftOut the ports for which Consul has given no listener */
        record Ready(String account, List<Integer> leftOut) implements Finding {}

        record Lack(String heading, String detail, boolean mayRestart) implements Finding {}
    }

    private enum State {
        STARTING,
        READY,
        STALLED,
        CLOSED
    }

    private static final String UNCONFIGURED = "No configuration arrived";
    private static final Duration WHILE_READY = Duration.ofSeconds(5);

    private final MeshServices mesh;
    private final TaskContext task;
    private final CheckKey key;
    private final Runnable onReady;
    private final Duration deadline;

    private State state = State.STARTING;
    private ProxyRecovery recovery = ProxyRecovery.NONE;
    private Instant nextRemedy = Instant.MIN;
    private List<Integer> leftOut = List.of();
    private @Nullable CheckResult reported;
    private @Nullable Thread thread;

    ProxyWatchdog(MeshServices mesh, TaskContext task, MeshTask part, Runnable onReady) {
        this.mesh = mesh;
        this.task = task;
        this.key = SidecarChecks.readyKey(part);
        this.onReady = onReady;
        this.deadline = mesh.settings.configurationDeadline();
    }

    /** @param ports asked anew from time to time, since an update in place can expose another check */
    synchronized void start(Supplier<List<Integer>> ports, ProxyInspector inspector) {
        if (state != State.CLOSED) {
            thread = BackgroundThread.spawn("proxy-watchdog", () -> watch(ports, inspector));
        }
    }

    /** Stops watching a run that has ended. A stall stands until a run is ready. */
    synchronized void stop() {
        if (thread != null) {
            thread.interrupt();
            thread = null;
        }
        if (state == State.READY) {
            become(State.STARTING);
            reported = null;
            task.setChecks(Map.of());
        }
    }

    synchronized void close() {
        become(State.CLOSED);
        stop();
    }

    /** Reports why the proxy cannot start yet. */
    synchronized void held(String reason) {
        report(CheckStatus.CRITICAL, reason);
    }

    private void watch(Supplier<List<Integer>> ports, ProxyInspector inspector) throws InterruptedException {
        List<Integer> wanted = ports.get();
        for (Instant since = Instant.now(); ; ) {
            Finding finding = look(wanted, inspector);
            Duration waited = Duration.between(since, Instant.now());
            if (finding instanceof Finding.Ready found) {
                ready(found);
                Thread.sleep(Collections.min(List.of(WHILE_READY, deadline)));
                since = Instant.now();
                wanted = ports.get();
            } else {
                Optional<ProxyRecovery.Remedy> due = lacking((Finding.Lack) finding, waited);
                if (due.isPresent()) {
                    apply(due.get());
                }
                Thread.sleep(ProxyRecovery.pollInterval(waited));
            }
        }
    }

    /** A failed look does not make the proxy ready, nor does it undo its readiness. */
    private Finding look(List<Integer> ports, ProxyInspector inspector) throws InterruptedException {
        Optional<Path> namespace = task.network().map(GroupNetwork::namespace);
        try {
            List<Integer> missing = mesh.listeners.missing(ports, namespace);
            if (!missing.isEmpty()) {
                // Consul leaves out the listener of a peer that is down, or of a wildcard that matches no service.
                if (!inspector.hasAllListeners()) {
                    return new Finding.Lack(UNCONFIGURED, "nothing listens on " + named(missing), true);
                }
                missing = mesh.listeners.missing(ports, namespace);
            }
            String account = missing.isEmpty()
                    ? "listening on " + named(ports)
                    : "configured, but Consul has given it no listener on " + named(missing);
            return inspector
                    .staleness()
                    .<Finding>map(stale -> new Finding.Lack("No update arrived", stale.reason(), stale.mayRestart()))
                    .orElse(new Finding.Ready(account, missing));
        } catch (IOException e) {
            synchronized (this) {
                return state == State.READY && reported != null
                        ? new Finding.Ready(reported.output(), leftOut)
                        : new Finding.Lack(UNCONFIGURED, "its listeners cannot be seen (" + e.getMessage() + ")", true);
            }
        }
    }

    private synchronized void ready(Finding.Ready found) throws InterruptedException {
        requireCurrent();
        if (state == State.STALLED) {
            task.emitEvent(RECOVERED, "The proxy has its configuration, and listens");
        }
        become(State.READY);
        recovery = ProxyRecovery.NONE;
        nextRemedy = Instant.MIN;
        if (!found.leftOut().isEmpty() && !found.leftOut().equals(leftOut)) {
            task.emitEvent(
                    "Listener Left Out",
                    "Consul has given the proxy no listener on " + named(found.leftOut())
                            + ", as it does while a peer is down or a wildcard matches no service");
        }
        leftOut = found.leftOut();
        report(CheckStatus.PASSING, found.account());
        onReady.run();
    }

    private synchronized Optional<ProxyRecovery.Remedy> lacking(Finding.Lack lack, Duration waited)
            throws InterruptedException {
        requireCurrent();
        if (state == State.READY) {
            become(State.STARTING);
            report(CheckStatus.CRITICAL, lack.detail());
        }
        Instant now = Instant.now();
        if (waited.compareTo(deadline) < 0 || now.isBefore(nextRemedy)) {
            return Optional.empty();
        }
        ProxyRecovery.Remedy remedy =
                recovery.remedy(lack.mayRestart() && mesh.consul().answers());
        nextRemedy =
                now.plus(recovery.pause(deadline, ThreadLocalRandom.current().nextDouble()));
        recovery = recovery.next();
        String message = "%s from Consul within %d s: %s, and %s"
                .formatted(
                        lack.heading(),
                        waited.toSeconds(),
                        lack.detail(),
                        task.find(ConsulSockets.class)
                                .map(ConsulSockets::describeTraffic)
                                .orElse("it has no way to Consul"));
        become(State.STALLED);
        report(CheckStatus.CRITICAL, message);
        task.emitEvent(
                STALLED, message + (remedy == ProxyRecovery.Remedy.RESTART ? ". Restarting it" : ". Reconnecting it"));
        return Optional.of(remedy);
    }

    private void apply(ProxyRecovery.Remedy remedy) throws InterruptedException {
        if (remedy == ProxyRecovery.Remedy.RECONNECT) {
            task.find(ConsulSockets.class).ifPresent(ConsulSockets::disconnect);
            mesh.counts.reconnects.incrementAndGet();
        } else if (task.restart("The proxy gets no configuration from Consul")) {
            mesh.counts.restarts.incrementAndGet();
            // Nothing more is to be learned of this run, whose end interrupts the sleep.
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    /** What an ended run's thread found is not true of the next. */
    private void requireCurrent() throws InterruptedException {
        if (!Thread.currentThread().equals(thread)) {
            throw new InterruptedException();
        }
    }

    private void become(State next) {
        mesh.counts.ready.addAndGet((next == State.READY ? 1 : 0) - (state == State.READY ? 1 : 0));
        mesh.counts.stalled.addAndGet((next == State.STALLED ? 1 : 0) - (state == State.STALLED ? 1 : 0));
        state = next;
    }

    private void report(CheckStatus status, String output) {
        Instant since = reported != null && reported.status() == status ? reported.since() : Instant.now();
        reported = new CheckResult(SidecarChecks.READY, status, since, output);
        task.setChecks(Map.of(key, reported));
    }

    private static String named(List<Integer> ports) {
        return (ports.size() == 1 ? "port " : "ports ")
                + ports.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
