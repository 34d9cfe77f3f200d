package dev.caravan.cli.run;

import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.jobfile.CheckedJobFile;
import dev.caravan.cli.jobfile.JobFileOptions;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan run} submits a job, and follows its rollout. */
@Command(
        name = "run",
        description = "Submit a job and follow its rollout.",
        footer = "%nExits with 0 if the rollout succeeds, 1 if it fails, and 2 if some of the job cannot be placed.")
public final class RunCommand extends ApiCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A job file, or - for standard input.")
    Path file = Path.of("");

    @Mixin
    JobFileOptions variables = new JobFileOptions();

    @Option(
            names = {"--detach", "-detach"},
            description = "Return once the job is accepted.")
    boolean detach;

    @Option(
            names = {"--check-index", "-check-index"},
            paramLabel = "INDEX",
            description = "Submit only if the job is still as it was when plan gave this index.")
    @Nullable
    Long checkIndex;

    @Override
    public Integer call() throws InterruptedException {
        CheckedJobFile job = variables.read(file);
        RolloutFollower rollout = RolloutFollower.submit(connectFor(job.namespace()), job, checkIndex, terminal);
        return detach ? 0 : rollout.follow().exitStatus();
    }
}
