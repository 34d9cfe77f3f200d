package dev.caravan.cli.logs;

import dev.caravan.cli.alloc.TargetAllocation;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan logs} prints a task's output. */
@Command(name = "logs", description = "Print a task's output.")
public final class LogsCommand extends ApiCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "ID", description = TargetAllocation.ID)
    String prefix = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TASK",
            description = "Needed if there are several main tasks.")
    @Nullable
    String task;

    @Option(
            names = {"-f", "--follow"},
            description = "Keep printing what the task writes.")
    boolean follow;

    @Option(
            names = {"--stderr", "-stderr"},
            description = "Print standard error, not standard output.")
    boolean stderr;

    @Option(
            names = {"-n", "--tail"},
            paramLabel = "LINES",
            description = "Start this many lines before the end.")
    @Nullable
    Integer tail;

    @Option(
            names = {"--json", "-json"},
            description = "Print one JSON object for each line.")
    boolean json;

    @Override
    public Integer call() {
        if (tail != null && tail < 0) {
            throw new CommandFailure("--tail cannot be negative.");
        }
        TargetAllocation target = TargetAllocation.newest(connect(), prefix, task);
        var log = new TaskLogReader(
                target.api(), target.allocation().id(), target.task(task), stderr ? "stderr" : "stdout");
        OutputStream raw = new FileOutputStream(FileDescriptor.out);
        try (OutputStream out = json ? new JsonLinesOutput(log, raw) : raw) {
            log.copy(tail, follow, out);
        } catch (IOException _) {
            return Terminal.READER_GONE;
        }
        return 0;
    }
}
