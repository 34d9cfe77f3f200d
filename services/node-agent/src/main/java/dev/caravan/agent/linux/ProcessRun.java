package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Exit;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.driver.RunUsage;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.driver.WindowSize;
import dev.caravan.model.alloc.DriverNetwork;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A process run is a run of a {@code raw_exec}, {@code exec} or {@code java} task. */
final class ProcessRun implements Run {
    private final SupervisorLauncher launcher;
    private final Supervisor supervisor;
    private final RunId id;
    private final Optional<Cgroup> cgroup;
    private final CompletableFuture<Exit> exit = new CompletableFuture<>();

    ProcessRun(SupervisorLauncher launcher, Supervisor supervisor, RunId id, Optional<Cgroup> cgroup) {
        this.launcher = launcher;
        this.supervisor = supervisor;
        this.id = id;
        this.cgroup = cgroup;
        if (supervisor.pids().isEmpty()) {
            exit.complete(awaitExit());
        } else {
            Thread.startVirtualThread(() -> exit.complete(awaitExit()));
        }
    }

    @Override
    public CompletableFuture<Exit> exit() {
        return exit;
    }

    @Override
    public Signal stopSignal() {
        return Signal.INT;
    }

    @Override
    public void signal(Signal signal) {
        supervisor.signal(signal);
    }

    @Override
    public Optional<DriverNetwork> network() {
        return Optional.empty();
    }

    @Override
    public RunUsage usage() throws IOException {
        return ProcFs.usageBelow(pids().supervisor());
    }

    @Override
    public void moveTo(List<Integer> cores) throws IOException {
        if (cgroup.isPresent()) {
            cgroup.get().pin(cores);
        }
    }

    @Override
    public Command exec(List<String> words) throws IOException {
        return new ProcessCommand(launcher, toEnter(words), false);
    }

    @Override
    public Command execInTerminal(List<String> words, WindowSize size) throws IOException {
        SupervisorRequest request =
                toEnter(words).add("env", "TERM=xterm").addAll("window", List.of(size.rows(), size.columns()));
        return new ProcessCommand(launcher, request, true);
    }

    @Override
    public void release() throws IOException {
        if (cgroup.isPresent()) {
            cgroup.get().remove();
        }
        supervisor.forget();
    }

    private SupervisorRequest toEnter(List<String> words) throws IOException {
        if (exit.isDone()) {
            throw new IOException("the task has exited");
        }
        return new SupervisorRequest()
                .add("folder", launcher.folder())
                .add("run", ProcessPlan.nameOf(id))
                .addAll("word", words);
    }

    private Supervisor.Pids pids() throws IOException {
        return supervisor.pids().filter(_ -> !exit.isDone()).orElseThrow(() -> new IOException("the task has exited"));
    }

    private Exit awaitExit() {
        try {
            Optional<Exit> saved = supervisor.awaitEnd();
            // Commands that were run beside the task are not the supervisor's children.
            cgroup.ifPresent(Cgroup::empty);
            if (saved.isPresent()) {
                Exit it = saved.get();
                return it.cause() == Exit.Cause.ORDINARY
                                && !it.isSuccess()
                                && cgroup.filter(Cgroup::ranOutOfMemory).isPresent()
                        ? new Exit(it.code(), it.signal(), Exit.Cause.OUT_OF_MEMORY, "")
                        : it;
            }
            // The task died with its supervisor, but without a cgroup its children may not have.
            ProcFs.killMarked(List.of("NOMAD_ALLOC_ID=" + id.allocation(), "NOMAD_TASK_NAME=" + id.task()));
            return Exit.unknown("the task's supervisor was killed, or the machine restarted");
        } catch (IOException | RuntimeException e) {
            return Exit.unknown("the task's outcome cannot be read: " + e);
        }
    }
}
