package dev.caravan.agent.checks;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.driver.Command;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Provider;
import dev.caravan.workload.Probe;
import dev.caravan.workload.Registration;
import dev.caravan.workload.ResolvedCheck;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A check runner runs one check at its interval: a script, whose results go straight to Consul, or any check of a
 * built-in service.
 */
public final class CheckRunner implements AutoCloseable {
    public record Subject(Registration service, ResolvedCheck check) {
        public boolean runsHere() {
            return service.provider() == Provider.NOMAD || check.probe() instanceof Probe.Script;
        }
    }

    /** The {@code result} changes only with the status, and {@code lastProbe} with every probe. */
    public record Latest(Subject subject, Optional<CheckResult> result, Optional<ProbeResult> lastProbe, Instant at) {}

    public interface Scripts {
        Command start(Probe.Script script) throws IOException, InterruptedException;
    }

    private static final System.Logger LOG = System.getLogger(CheckRunner.class.getName());
    private static final Duration FIRST_RETRY = Duration.ofMillis(50);
    private static final Duration LAST_RETRY = Duration.ofSeconds(2);

    private final Subject subject;
    private final Scripts scripts;
    private final ConsulAgentClient consul;
    private final Runnable onChange;
    private final BackgroundThread thread = new BackgroundThread();
    private volatile Latest latest;

    public CheckRunner(Subject subject, Scripts scripts, ConsulAgentClient consul, Runnable onChange) {
        this.subject = subject;
        this.scripts = scripts;
        this.consul = consul;
        this.onChange = onChange;
        latest = new Latest(subject, Optional.empty(), Optional.empty(), Instant.now());
    }

    public void start() {
        thread.start("check", this::run);
    }

    public Latest latest() {
        return latest;
    }

    @Override
    public void close() {
        thread.stop();
    }

    private void run() throws InterruptedException {
        Check declared = subject.check().declared();
        for (ResultStreak streak = ResultStreak.NONE; ; ) {
            ProbeResult lastProbe = Probes.run(subject.check().probe(), declared.timeout(), scripts);
            if (Thread.interrupted()) {
                return;
            }
            Instant next = Instant.now().plus(declared.interval());
            streak = streak.after(lastProbe.status(), declared);
            update(streak.status(), lastProbe);
            if (subject.service().provider() == Provider.CONSUL && streak.status() != null) {
                sendToConsul(streak.status(), lastProbe.output(), next);
            }
            Thread.sleep(Duration.between(Instant.now(), next));
        }
    }

    private void update(@Nullable CheckStatus status, ProbeResult lastProbe) {
        Instant now = Instant.now();
        boolean changed = status != null
                && latest.result().filter(it -> it.status() == status).isEmpty();
        Optional<CheckResult> result = status != null && changed
                ? Optional.of(new CheckResult(subject.check().name(), status, now, lastProbe.summary()))
                : latest.result();
        latest = new Latest(subject, result, Optional.of(lastProbe), now);
        if (changed) {
            onChange.run();
        }
    }

    /** The first result is usually there before consul-sync has registered the check, so it is offered again. */
    private void sendToConsul(CheckStatus status, String output, Instant until) throws InterruptedException {
        for (Duration pause = FIRST_RETRY; ; pause = Collections.min(List.of(pause.multipliedBy(2), LAST_RETRY))) {
            try {
                consul.updateCheck(subject.check().id(), status, output);
                return;
            } catch (IOException e) {
                LOG.log(
                        Level.DEBUG,
                        "Consul did not take the result of {0}: {1}",
                        subject.check().id(),
                        e);
            }
            if (Instant.now().plus(pause).isAfter(until)) {
                return;
            }
            Thread.sleep(pause);
        }
    }
}
