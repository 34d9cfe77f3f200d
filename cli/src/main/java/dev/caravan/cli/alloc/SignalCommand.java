package dev.caravan.cli.alloc;

import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.failure.CommandFailure;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code caravan signal} sends a signal to the tasks of an allocation. */
@Command(name = "signal", description = "Send a signal to a task, or to all of an allocation's.")
public final class SignalCommand extends ApiCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "SIGNAL", description = "Such as HUP or SIGUSR1.")
    String signal = "";

    @Parameters(
            index = "1",
            paramLabel = "ID",
            description = "The id of an allocation, or of a job that has one, or its start.")
    String prefix = "";

    @Parameters(index = "2", arity = "0..1", paramLabel = "TASK", description = "Default: all that run.")
    @Nullable
    String task;

    @Override
    public void run() {
        if (signal.isEmpty()) {
            throw new CommandFailure("the signal is empty.");
        }
        TargetAllocation target = TargetAllocation.only(connect(), prefix, task);
        target.api().send("PUT", target.path("signal"), Map.of("Signal", signal, "Task", Objects.toString(task, "")));
        terminal.line("Sent " + signal + " to " + target + ".");
    }
}
