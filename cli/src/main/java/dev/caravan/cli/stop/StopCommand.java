package dev.caravan.cli.stop;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.ApiJob;
import dev.caravan.cli.api.ChangeWatcher;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.terminal.Style;
import dev.caravan.model.id.JobKey;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan stop} stops a job, and waits until its tasks have ended. */
@Command(name = "stop", description = "Stop a job, and wait until its tasks have ended.")
public final class StopCommand extends ApiCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "The job's id, or its start.")
    String prefix = "";

    @Option(
            names = {"--purge", "-purge"},
            description = "Also forget the job and its versions.")
    boolean purge;

    @Option(
            names = {"--detach", "-detach"},
            description = "Return once the stop is accepted.")
    boolean detach;

    @Option(
            names = {"-y", "--yes", "-yes"},
            description = "Do not ask when JOB is only the start of an id.")
    boolean yes;

    @Override
    public Integer call() throws IOException, InterruptedException {
        ApiClient anywhere = connect();
        JobKey job = IdLookup.jobOrItsWork(anywhere, prefix);
        ApiClient api = anywhere.in(job.namespace());
        if (!yes && !job.id().equals(prefix)) {
            confirm(job);
        }
        api.send("DELETE", ApiClient.jobPath(job.id()) + "?purge=" + purge, null);
        terminal.line("Stopping \"" + job.id() + "\".");
        if (!detach) {
            awaitEnd(api, job);
            terminal.line(Style.GOOD, "\"" + job.id() + (purge ? "\" is stopped and purged." : "\" is stopped."));
        }
        return 0;
    }

    /** A script that stops "web" must not hit "web-live" just because "web" has already gone. */
    private void confirm(JobKey job) throws IOException {
        terminal.err().print(terminal.paint(Style.STRONG, "Stop \"" + job.id() + "\"? [y/N] "));
        terminal.err().flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new CommandFailure("nothing was stopped. Give the whole id, or --yes.");
        }
    }

    private void awaitEnd(ApiClient api, JobKey job) throws InterruptedException {
        try (var changes = new ChangeWatcher(api, terminal)) {
            changes.watch(ApiClient.jobPath(job.id()) + "/allocations");
            changes.watch(ApiClient.jobPath(job.id()));
            long shown = 0;
            while (true) {
                long left = changes.read(() -> stillActive(api, job.id()));
                if (left == 0) {
                    return;
                }
                if (left != shown) {
                    terminal.line(
                            Style.FAINT,
                            "Waiting for " + left + (left == 1 ? " allocation" : " allocations") + " to end.");
                    shown = left;
                }
                changes.await(Duration.ofMinutes(1));
            }
        }
    }

    private static long stillActive(ApiClient api, String id) {
        List<ApiJob> named = api.get("/jobs?prefix=" + HttpEndpoint.escape(id)).list(ApiJob.class);
        if (named.stream().anyMatch(job -> job.id().equals(id) && !job.stop())) {
            throw new CommandFailure("\"" + id + "\" was submitted again while it was stopping.");
        }
        return api.get(ApiClient.jobPath(id) + "/allocations?all=true").list(ApiAllocation.class).stream()
                .filter(ApiAllocation::isActive)
                .count();
    }
}
