package dev.caravan.scheduler.engine.edge;

import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.plan.DryRun;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.model.tls.ServiceTls;
import dev.caravan.runtime.settings.edge.CommonSettings;
import dev.caravan.scheduler.engine.Scheduler;
import dev.caravan.scheduler.engine.SchedulerOutput;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jboss.logging.Logger;

/** The scheduler loop is the one thread that owns the {@link Scheduler}. Everything else hands it messages. */
@Singleton
final class SchedulerLoop {
    private static final Logger LOG = Logger.getLogger(SchedulerLoop.class);

    /** Past this many bytes read and not yet applied, reading waits and the backlog stays in Kafka. */
    private static final int BACKLOG_BYTES = 8 << 20;

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private record Input(int bytes, BiConsumer<Scheduler, Instant> action) {}

    private record Question(DryRun dryRun, CompletableFuture<DryRun.Result> answer) {}

    private final BlockingQueue<Input> inbox = new LinkedBlockingQueue<>();
    private final Semaphore backlog = new Semaphore(BACKLOG_BYTES);
    private final List<Question> questions = new ArrayList<>();
    private final Thread thread = Thread.ofPlatform().name("scheduler").daemon().unstarted(this::run);
    private final Scheduler scheduler;
    private final JobApiClient api;
    private final PlanSender sender;
    private volatile boolean active;
    private volatile boolean following;
    private volatile Duration planWait = Duration.ZERO;

    SchedulerLoop(CommonSettings common, SchedulerSettings settings, PlanSender sender) {
        Duration grace = settings.heartbeatGrace();
        if (grace.compareTo(Heartbeat.INTERVAL.multipliedBy(2)) < 0) {
            throw new IllegalArgumentException(
                    "caravan.scheduler.heartbeat-grace must be at least two heartbeats, which is "
                            + 2 * Heartbeat.INTERVAL.toSeconds() + "s");
        }
        this.sender = sender;
        scheduler = new Scheduler(grace, new SplittableRandom(new SecureRandom().nextLong()));
        api = new JobApiClient(common.apiUrl(), common.token().orElse(""), ServiceTls.of(common.tls()));
    }

    JobApiClient api() {
        return api;
    }

    boolean isActive() {
        return active;
    }

    boolean isFollowing() {
        return following;
    }

    Duration planWait() {
        return planWait;
    }

    void start() {
        thread.start();
    }

    void stop() {
        thread.interrupt();
        api.close();
    }

    /** @param bytes what the message weighs, for holding back its sender when too much is waiting */
    void tell(int bytes, BiConsumer<Scheduler, Instant> action) throws InterruptedException {
        int weight = Math.min(bytes, BACKLOG_BYTES);
        backlog.acquire(weight);
        inbox.add(new Input(weight, action));
    }

    /** Completes once the scheduler can answer. The caller ends the wait, by completing it otherwise. */
    CompletableFuture<DryRun.Result> ask(DryRun dryRun) {
        var question = new Question(dryRun, new CompletableFuture<>());
        inbox.add(new Input(0, (_, _) -> questions.add(question)));
        return question.answer();
    }

    private void run() {
        Duration wait = Duration.ZERO;
        try {
            while (!Thread.interrupted()) {
                var inputs = new ArrayList<Input>();
                Optional.ofNullable(inbox.poll(wait.toNanos(), TimeUnit.NANOSECONDS))
                        .ifPresent(inputs::add);
                inbox.drainTo(inputs);
                inputs.forEach(this::apply);
                wait = advance();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } catch (Error fatal) {
            // The lease thread would go on renewing for a scheduler that decides nothing.
            LOG.fatal("The scheduler cannot go on", fatal);
            Runtime.getRuntime().halt(1);
        }
    }

    private void apply(Input input) {
        try {
            input.action().accept(scheduler, Instant.now());
        } catch (RuntimeException e) {
            LOG.error("A message could not be applied, so the state is fetched afresh", e);
            scheduler.onDamage();
        } finally {
            backlog.release(input.bytes());
        }
    }

    /** Returns how long the loop may sleep. */
    private Duration advance() {
        try {
            SchedulerOutput output = scheduler.advance(Instant.now());
            active = scheduler.isActive();
            following = scheduler.isFollowing();
            planWait = scheduler.planWait(Instant.now());
            if (output.wantsSnapshot()) {
                Thread.ofVirtual().name("snapshot").start(this::fetchSnapshot);
            }
            output.plans().forEach(sender::send);
            Optional.ofNullable(output.probe()).ifPresent(sender::send);
            output.problems().forEach(problem -> LOG.error(problem.message(), problem.cause()));
            questions.removeIf(this::answer);
            Instant now = Instant.now();
            return output.wakeAt().isAfter(now.plus(LONGEST_WAIT))
                    ? LONGEST_WAIT
                    : Duration.between(now, output.wakeAt());
        } catch (RuntimeException e) {
            LOG.error("Deciding failed, so the state is fetched afresh", e);
            scheduler.onDamage();
            return LONGEST_WAIT;
        }
    }

    private boolean answer(Question question) {
        try {
            if (!question.answer().isDone()) {
                scheduler.dryRun(question.dryRun(), Instant.now()).ifPresent(question.answer()::complete);
            }
        } catch (RuntimeException e) {
            question.answer().completeExceptionally(e);
        }
        return question.answer().isDone();
    }

    private void fetchSnapshot() {
        try {
            ClusterSnapshot snapshot = api.cluster();
            LOG.infof("Read the cluster at index %d", snapshot.index());
            inbox.add(new Input(0, (machine, now) -> machine.onSnapshot(snapshot, now)));
        } catch (IOException | InterruptedException | RuntimeException e) {
            LOG.debug("No snapshot", e);
            inbox.add(new Input(0, Scheduler::onSnapshotFailed));
        }
    }
}
