package dev.caravan.cli.alloc;

import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.failure.CommandFailure;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan restart} restarts the tasks of an allocation in place. */
@Command(name = "restart", description = "Restart a task in place, or all of an allocation's.")
public final class RestartCommand extends ApiCommand implements Runnable {
    @Parameters(
            index = "0",
            paramLabel = "ID",
            description = "The id of an allocation, or of a job that has one, or its start.")
    String prefix = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TASK", description = "Default: all that run.")
    @Nullable
    String task;

    @Option(
            names = {"--all-tasks", "-all-tasks"},
            description = "Also run the tasks that have finished again, in the order of their lifecycle.")
    boolean all;

    @Override
    public void run() {
        if (all && task != null) {
            throw new CommandFailure("give --all-tasks or a task, and not both.");
        }
        TargetAllocation target = TargetAllocation.only(connect(), prefix, task);
        target.api()
                .send("PUT", target.path("restart"), Map.of("AllTasks", all, "TaskName", Objects.toString(task, "")));
        terminal.line("Restarting " + target + ".");
    }
}
