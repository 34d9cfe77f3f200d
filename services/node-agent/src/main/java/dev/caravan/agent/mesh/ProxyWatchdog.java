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
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A proxy watchdog checks that one proxy has all its listeners, which makes it ready. Past the deadline without them
 * the proxy is stalled: that gives an event and a failing check, and {@link ProxyRecovery} says what to do about it.
 */
final class ProxyWatchdog {
    static final String STALLED = "Proxy Stalled";
    static final String RECOVERED = "Proxy Recovered";

    private enum State {
        STARTING,
        READY,
        STALLED,
        CLOSED
    }

    private static final Duration WHILE_READY = Duration.ofSeconds(5);

    private final MeshServices mesh;
    private final TaskContext task;
    private final CheckKey key;
    private final Runnable onReady;
    private final Duration deadline;

    private State state = State.STARTING;
    private ProxyRecovery recovery = ProxyRecovery.NONE;
    private Instant nextRemedy = Instant.MIN;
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
    synchronized void start(Supplier<List<Integer>> ports) {
        if (state != State.CLOSED) {
            thread = BackgroundThread.spawn("proxy-watchdog", () -> watch(ports));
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

    private void watch(Supplier<List<Integer>> ports) throws InterruptedException {
        List<Integer> wanted = ports.get();
        for (Instant since = Instant.now(); ; ) {
            Optional<String> lack = findLack(wanted);
            Duration waited = Duration.between(since, Instant.now());
            if (lack.isEmpty()) {
                ready(wanted);
                Thread.sleep(WHILE_READY);
                since = Instant.now();
                wanted = ports.get();
            } else {
                Optional<ProxyRecovery.Remedy> due = lacking(lack.get(), waited);
                if (due.isPresent()) {
                    apply(due.get());
                }
                Thread.sleep(ProxyRecovery.pollInterval(waited));
            }
        }
    }

    /** Returns what the proxy lacks. A failed look does not make it ready, nor does it undo its readiness. */
    private Optional<String> findLack(List<Integer> ports) throws InterruptedException {
        try {
            List<Integer> missing = mesh.listeners.missing(ports, task.network().map(GroupNetwork::namespace));
            return missing.isEmpty() ? Optional.empty() : Optional.of("nothing listens on " + named(missing));
        } catch (IOException e) {
            synchronized (this) {
                return state == State.READY
                        ? Optional.empty()
                        : Optional.of("its listeners cannot be seen (" + e.getMessage() + ")");
            }
        }
    }

    private synchronized void ready(List<Integer> ports) throws InterruptedException {
        requireCurrent();
        if (state == State.STALLED) {
            task.emitEvent(RECOVERED, "The proxy has its configuration, and listens");
        }
        become(State.READY);
        recovery = ProxyRecovery.NONE;
        nextRemedy = Instant.MIN;
        report(CheckStatus.PASSING, "listening on " + named(ports));
        onReady.run();
    }

    private synchronized Optional<ProxyRecovery.Remedy> lacking(String lack, Duration waited)
            throws InterruptedException {
        requireCurrent();
        if (state == State.READY) {
            become(State.STARTING);
            report(CheckStatus.CRITICAL, lack);
        }
        Instant now = Instant.now();
        if (waited.compareTo(deadline) < 0 || now.isBefore(nextRemedy)) {
            return Optional.empty();
        }
        ProxyRecovery.Remedy remedy = recovery.remedy(mesh.consul().answers());
        nextRemedy =
                now.plus(recovery.pause(deadline, ThreadLocalRandom.current().nextDouble()));
        recovery = recovery.next();
        String message = "No configuration arrived from Consul within %d s: %s, and %s"
                .formatted(
                        waited.toSeconds(),
                        lack,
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
        } else if (task.restart("The proxy has no configuration from Consul")) {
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
