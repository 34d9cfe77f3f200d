package dev.caravan.cli.plan;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.jobfile.CheckedJobFile;
import dev.caravan.cli.jobfile.JobFileOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan plan} shows what running a job file would change. */
@Command(name = "plan", description = "Show what running a job file would change. Nothing is changed.")
public final class PlanCommand extends ApiCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A job file, or - for standard input.")
    Path file = Path.of("");

    @Mixin
    JobFileOptions variables = new JobFileOptions();

    @Mixin
    JsonOption json = new JsonOption();

    @Option(names = "--verbose", description = "Show every setting of a new job, group or task.")
    boolean verbose;

    @Option(names = "--exit-code", description = "Exit with 2 if anything would change.")
    boolean exitCode;

    @Override
    public Integer call() {
        CheckedJobFile job = variables.read(file);
        HttpReply reply = connectFor(job.namespace())
                .send("PUT", ApiClient.jobPath(job.id()) + "/plan", Map.of("Job", job.json(), "Diff", true));
        DryRunReply plan = reply.as(DryRunReply.class);
        job.warn(plan.warnings(), terminal);
        json.printOr(reply, _ -> new DryRunPrinter(terminal, verbose).print(plan));
        return exitCode && plan.changesAnything() ? 2 : 0;
    }
}
