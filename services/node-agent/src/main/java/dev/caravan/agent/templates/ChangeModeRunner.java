package dev.caravan.agent.templates;

import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.model.job.ChangeScript;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A change mode runner carries out the {@code change_mode}s that one run of a task is owed. */
final class ChangeModeRunner {
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(2);

    private final TaskContext task;
    private final TemplateRenderer renderer;
    /** This is how far into its splay this run is told, which spreads the tasks that share a change. */
    private final double share = ThreadLocalRandom.current().nextDouble();

    private @Nullable Instant owedSince;
    /** Once a restart is ordered, the next start delivers the change, which stays owed if that start never comes. */
    private boolean restartOrdered;

    ChangeModeRunner(TaskContext task, TemplateRenderer renderer) {
        this.task = task;
        this.renderer = renderer;
    }

    /** Returns when to come again. */
    Optional<Instant> deliver() throws InterruptedException {
        List<TaskTemplate> owed = renderer.owed();
        if (owed.isEmpty() || restartOrdered) {
            owedSince = null;
            return Optional.empty();
        }
        owedSince = Objects.requireNonNullElseGet(owedSince, Instant::now);
        Instant due = owedSince.plusMillis((long) (share * (double) longestSplayMillis(owed)));
        if (Instant.now().isBefore(due)) {
            return Optional.of(due);
        } else if (!tryToDeliver(owed)) {
            return Optional.of(Instant.now().plus(RETRY_INTERVAL));
        }
        owedSince = null;
        return Optional.empty();
    }

    private boolean tryToDeliver(List<TaskTemplate> owed) throws InterruptedException {
        List<TaskTemplate> restarts = withMode(owed, "restart");
        if (!restarts.isEmpty()) {
            restartOrdered = task.restart(changed(restarts));
            return restartOrdered;
        }
        try {
            boolean signalled = signal(withMode(owed, "signal"));
            return runScripts(withMode(owed, "script")) && signalled;
        } catch (IOException e) {
            if (!Thread.currentThread().isInterrupted()) {
                task.emitEvent(TemplateEvents.TYPE, "The task has not been told of a change yet: " + e.getMessage());
            }
            return false;
        }
    }

    /** Each signal is sent once, however many templates ask for it. */
    private boolean signal(List<TaskTemplate> owed) throws IOException, InterruptedException {
        for (Signal signal :
                owed.stream().map(ChangeModeRunner::signalOf).distinct().toList()) {
            List<TaskTemplate> asking =
                    owed.stream().filter(it -> signalOf(it) == signal).toList();
            if (!task.signal(signal, changed(asking))) {
                return false;
            }
            renderer.delivered(asking);
        }
        return true;
    }

    private boolean runScripts(List<TaskTemplate> owed) throws IOException, InterruptedException {
        for (TaskTemplate template : owed) {
            ChangeScript script = Objects.requireNonNull(template.block().changeScript());
            Optional<String> problem;
            try {
                Optional<Command> command = task.exec(words(script));
                if (command.isEmpty()) {
                    return false;
                }
                problem = finish(command.get(), script.timeout());
            } catch (IOException e) {
                problem = Optional.of("could not be run: " + e.getMessage());
            }
            // An interrupt can surface as a failure of the script, which is then still owed.
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            report(template, script, problem);
            renderer.delivered(List.of(template));
        }
        return true;
    }

    private void report(TaskTemplate template, ChangeScript script, Optional<String> problem) {
        String message = "The change_script of " + template.name() + " " + problem.orElse("succeeded");
        if (problem.isPresent() && script.failOnError()) {
            task.fail(TemplateEvents.FAILED, message);
        } else {
            task.emitEvent(problem.isPresent() ? TemplateEvents.FAILED : TemplateEvents.TYPE, message);
        }
    }

    private List<String> words(ChangeScript script) {
        var words = new ArrayList<>(List.of(script.command()));
        words.addAll(script.args());
        return task.environment().interpolate(words);
    }

    /** The script's output may hold secrets, and so is discarded. */
    private static Optional<String> finish(Command command, Duration timeout) throws IOException, InterruptedException {
        var exit = new FutureTask<>(command::exitCode);
        try (command) {
            command.stdin().close();
            discard(command.stdout());
            discard(command.stderr());
            Thread.startVirtualThread(exit);
            int code = exit.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return code == 0 ? Optional.empty() : Optional.of("exited with code " + code);
        } catch (TimeoutException _) {
            return Optional.of("did not end within its timeout of " + timeout.toMillis() + " ms");
        } catch (ExecutionException e) {
            throw new IOException("its exit code was lost", e);
        } finally {
            exit.cancel(true);
        }
    }

    private static void discard(InputStream output) {
        Thread.startVirtualThread(new FutureTask<>(() -> output.transferTo(OutputStream.nullOutputStream())));
    }

    private static long longestSplayMillis(List<TaskTemplate> owed) {
        return owed.stream()
                .mapToLong(it -> it.block().splay().toMillis())
                .max()
                .orElse(0);
    }

    private static Signal signalOf(TaskTemplate template) {
        return Signal.named(template.block().changeSignal()).orElseThrow();
    }

    private static List<TaskTemplate> withMode(List<TaskTemplate> all, String mode) {
        return all.stream().filter(it -> it.block().changeMode().equals(mode)).toList();
    }

    private static String changed(List<TaskTemplate> templates) {
        return templates.stream().map(TaskTemplate::name).collect(Collectors.joining(", ", "Template ", " changed"));
    }
}
