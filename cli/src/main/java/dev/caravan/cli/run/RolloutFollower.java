package dev.caravan.cli.run;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiDeployment;
import dev.caravan.cli.api.ApiEvaluation;
import dev.caravan.cli.api.ApiJob;
import dev.caravan.cli.api.ChangeWatcher;
import dev.caravan.cli.jobfile.CheckedJobFile;
import dev.caravan.cli.terminal.Terminal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rollout follower submits a job and follows it. Leaving early changes nothing in the cluster. */
public final class RolloutFollower {
    /**
     * An outcome that no deployment gave must stand this long. Room that was just freed takes a moment to use, and a
     * task that fails at once is first seen running.
     */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private static final Duration QUIET = Duration.ofMinutes(1);

    record Accepted(String evalId, String warnings) {}

    private final ApiClient api;
    private final String jobId;
    private final String evalId;
    private final Terminal terminal;

    RolloutFollower(ApiClient api, String jobId, String evalId, Terminal terminal) {
        this.api = api;
        this.jobId = jobId;
        this.evalId = evalId;
        this.terminal = terminal;
    }

    public static RolloutFollower submit(
            ApiClient api, CheckedJobFile job, @Nullable Long checkIndex, Terminal terminal) {
        var request = new HashMap<String, Object>(Map.of("Job", job.json(), "Submission", job.submission()));
        if (checkIndex != null) {
            request.putAll(Map.of("EnforceIndex", true, "JobModifyIndex", checkIndex));
        }
        Accepted accepted = api.send("PUT", "/jobs", request).as(Accepted.class);
        job.warn(accepted.warnings(), terminal);
        String then =
                accepted.evalId().isEmpty() ? "Nothing is to be placed now." : "Evaluation " + accepted.evalId() + ".";
        terminal.line("Submitted \"" + job.id() + "\". " + then);
        return new RolloutFollower(api, job.id(), accepted.evalId(), terminal);
    }

    public RolloutOutcome follow() throws InterruptedException {
        if (evalId.isEmpty()) {
            return RolloutOutcome.SUCCEEDED;
        }
        try (var changes = new ChangeWatcher(api, terminal)) {
            ApiJob job = changes.read(() -> api.get(ApiClient.jobPath(jobId)).as(ApiJob.class));
            changes.watch(ApiClient.jobPath(jobId) + "/evaluations");
            changes.watch(ApiClient.jobPath(jobId) + "/allocations");
            changes.watch(ApiClient.jobPath(jobId) + "/deployment");
            var printer = new RolloutPrinter(terminal, InstantSource.system());
            while (true) {
                RolloutProgress progress = changes.read(() -> progress(job));
                printer.printProgress(progress);
                Optional<RolloutOutcome> outcome = progress.outcome();

                if (outcome.isEmpty()) {
                    changes.await(QUIET);
                } else if (progress.isFinal(outcome.get()) || !changes.await(SETTLING)) {
                    printer.printOutcome(progress, outcome.get());
                    return outcome.get();
                }
            }
        }
    }

    /** Reads from cause to effect, so that an ended evaluation or deployment is never seen without its allocations. */
    private RolloutProgress progress(ApiJob job) {
        List<ApiEvaluation> evaluations = api.evaluations(jobId);
        ApiEvaluation own = evaluations.stream()
                .filter(evaluation -> evaluation.id().equals(evalId))
                .findFirst()
                .orElseGet(() -> api.get("/evaluation/" + evalId).as(ApiEvaluation.class));
        ApiDeployment deployment = api.get(ApiClient.jobPath(jobId) + "/deployments").list(ApiDeployment.class).stream()
                .filter(each -> own.deploymentId().isEmpty()
                        ? each.jobVersion() == job.version() && each.jobCreateIndex() == job.createIndex()
                        : each.id().equals(own.deploymentId()))
                .findFirst()
                .orElse(null);
        List<ApiAllocation> allocations = api.allocations(jobId);
        long version = deployment == null ? job.version() : deployment.jobVersion();
        return new RolloutProgress(jobId, version, own, evaluations, deployment, allocations);
    }
}
