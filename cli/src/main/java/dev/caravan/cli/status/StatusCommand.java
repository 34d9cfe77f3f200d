package dev.caravan.cli.status;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.ApiJob;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.TextTable;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan status} lists the jobs, or shows one job or allocation. */
@Command(name = "status", description = "List the jobs, or show one job or allocation.")
public final class StatusCommand extends ApiCommand implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "The id of a job or an allocation, or its start.")
    @Nullable
    String prefix;

    @Option(
            names = {"--json", "-json"},
            description = "Print the API's answers.")
    boolean json;

    @Override
    public void run() {
        ApiClient api = connect();
        if (prefix == null) {
            list(api);
            return;
        }
        switch (IdLookup.jobOrAllocation(api, prefix)) {
            case IdLookup.Found.OfJob(ApiJob job) -> {
                JobPrinter view = JobPrinter.read(api.in(job.namespace()), job.id());
                if (json) {
                    terminal.json(view.json());
                } else {
                    view.print(terminal);
                }
            }
            case IdLookup.Found.OfAllocation(ApiAllocation allocation) -> {
                HttpReply reply = api.in(allocation.namespace()).get("/allocation/" + allocation.id());
                if (json) {
                    terminal.json(reply.json());
                } else {
                    new AllocationPrinter(reply.as(ApiAllocation.class)).print(terminal);
                }
            }
        }
    }

    private void list(ApiClient api) {
        HttpReply reply = api.get("/jobs");
        List<ApiJob> jobs = reply.list(ApiJob.class);
        if (json) {
            terminal.json(reply.json());
        } else if (jobs.isEmpty()) {
            terminal.line("There are no jobs in the namespace \"" + api.namespace() + "\".");
        } else {
            var table = new TextTable("ID", "NAMESPACE", "TYPE", "STATUS", "RUNNING", "QUEUED", "SUBMITTED");
            for (ApiJob job : jobs) {
                Collection<ApiJob.Counts> groups = job.jobSummary() == null
                        ? List.of()
                        : job.jobSummary().summary().values();
                int running = groups.stream().mapToInt(ApiJob.Counts::running).sum();
                int queued = groups.stream().mapToInt(ApiJob.Counts::queued).sum();
                table.row(
                        job.id(),
                        job.namespace(),
                        job.type(),
                        job.shownStatus(),
                        running,
                        queued,
                        LocalTimes.full(job.submitTime()));
            }
            table.print(terminal);
        }
    }
}
