package dev.caravan.agent.templates;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.templates.watch.QueryWatches;
import dev.caravan.agent.templates.watch.TemplateData;
import dev.caravan.template.query.TemplateQuery;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The template hook looks after one task's templates through its life. Files change only while a start is prepared or
 * the task runs, so what a run was given is exactly what was prepared for it. The watches stay open between runs.
 */
final class TemplateHook implements TaskHook {
    private static final System.Logger LOG = System.getLogger(TemplateHook.class.getName());
    /** This pause lets a burst of changes arrive. */
    private static final Duration SETTLE = Duration.ofMillis(20);

    private static final Duration AFTER_A_FAULT = Duration.ofSeconds(10);

    private final Semaphore dataChanged = new Semaphore(0);
    private final TaskContext task;
    private final Set<String> disabled;
    private final TemplateData data;
    private final TemplateEvents events;
    private volatile @Nullable TemplateRenderer renderer;
    private volatile @Nullable Thread follower;
    private volatile boolean closed;

    TemplateHook(TaskContext task, QueryWatches watches, Set<String> disabled) {
        this.task = task;
        this.disabled = disabled;
        data = new TemplateData(watches, task, dataChanged::release);
        events = new TemplateEvents(task::emitEvent);
    }

    @Override
    public void prepare() throws HookFailure, IOException, InterruptedException {
        awaitFollower();
        boolean anew = task.run() > 0 && task.task().restartPolicy().renderTemplates();
        if (anew) {
            data.forget(TemplateQuery.Vault.class::isInstance);
        }
        TemplateRenderer next = load(anew);
        while (!next.prepare(anew)) {
            awaitChange(Optional.empty());
            // Otherwise the task could start on half of a change, and be restarted at once for the other half.
            data.catchUp(System.nanoTime());
        }
    }

    @Override
    public void resume() throws HookFailure, IOException, InterruptedException {
        awaitFollower();
        try {
            load(false).publishVariables();
        } catch (HookFailure e) {
            // The task runs, and trouble with its files is no reason to end it.
            throw HookFailure.retryable(e.eventType(), e.reason());
        }
        started();
    }

    @Override
    public void started() {
        TemplateRenderer current = renderer;
        if (current != null) {
            data.noteFiles();
            follower = BackgroundThread.spawn("templates", () -> follow(current));
        }
        if (closed) {
            exited();
        }
    }

    @Override
    public void exited() {
        Thread current = follower;
        if (current != null) {
            current.interrupt();
        }
    }

    @Override
    public void close(CloseReason why) {
        closed = true;
        exited();
        data.close();
        // The hook outlives a dead task, whose budget no longer pays for its templates.
        renderer = null;
    }

    private TemplateRenderer load(boolean anew) throws HookFailure, IOException, InterruptedException {
        // A template that saw its own variables could change with every rendering.
        task.setVariables(Map.of());
        TaskEnvironment environment = task.environment();
        Stored<RenderedFiles> note = task.loadNote(RenderedFiles.class);
        if (!note.isAbsent()) {
            data.noteFiles();
        }
        var templates = new ArrayList<TaskTemplate>();
        for (int i = 0; i < task.task().templates().size(); i++) {
            templates.add(new TaskTemplate(i, task, environment, disabled, anew || note.isAbsent()));
        }
        var next = new TemplateRenderer(task, data, events, templates, note);
        TemplateRenderer earlier = renderer;
        if (earlier != null) {
            next.takeOverFrom(earlier);
        }
        renderer = next;
        return next;
    }

    private void follow(TemplateRenderer current) throws InterruptedException {
        var changeModes = new ChangeModeRunner(task, current);
        for (long since = System.nanoTime(); ; ) {
            Optional<Instant> next = updateOnce(current, changeModes, since);
            if (next.isEmpty() && data.isEmpty()) {
                return;
            }
            awaitChange(next);
            since = System.nanoTime();
            Thread.sleep(SETTLE);
        }
    }

    private Optional<Instant> updateOnce(TemplateRenderer current, ChangeModeRunner changeModes, long since)
            throws InterruptedException {
        try {
            dataChanged.drainPermits();
            Optional<Instant> write = current.update(since);
            return Stream.concat(write.stream(), changeModes.deliver().stream()).min(Instant::compareTo);
        } catch (RuntimeException e) {
            LOG.log(
                    Level.ERROR,
                    "The templates of allocation " + task.allocation().id() + " met a fault",
                    e);
            task.emitEvent(
                    TemplateEvents.FAILED,
                    "The agent met a fault of its own; see its log. The task keeps its last files");
            return Optional.of(Instant.now().plus(AFTER_A_FAULT));
        }
    }

    private void awaitChange(Optional<Instant> until) throws InterruptedException {
        long millis = until.map(it -> Duration.between(Instant.now(), it).toMillis() + 1)
                .orElse(Long.MAX_VALUE);
        if (dataChanged.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
            dataChanged.drainPermits();
        }
    }

    private void awaitFollower() throws InterruptedException {
        Thread current = follower;
        if (current != null) {
            current.interrupt();
            current.join();
        }
    }
}
