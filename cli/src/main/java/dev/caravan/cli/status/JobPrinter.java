package dev.caravan.cli.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiDeployment;
import dev.caravan.cli.api.ApiEvaluation;
import dev.caravan.cli.api.ApiJob;
import dev.caravan.cli.api.UnplacedGroup;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.terminal.TextTable;
import dev.caravan.model.json.Json;
import java.util.Comparator;
import java.util.List;

/** This printer shows a job with its groups, latest deployment and allocations, and why anything waits. */
record JobPrinter(
        HttpReply job, HttpReply summary, HttpReply deployment, HttpReply evaluations, HttpReply allocations) {
    static JobPrinter read(ApiClient api, String id) {
        String path = ApiClient.jobPath(id);
        return new JobPrinter(
                api.get(path),
                api.get(path + "/summary"),
                api.get(path + "/deployment"),
                api.get(path + "/evaluations"),
                api.get(path + "/allocations"));
    }

    ObjectNode json() {
        ObjectNode all = Json.MAPPER.createObjectNode();
        all.set("Job", job.json());
        all.set("Summary", summary.json());
        all.set("LatestDeployment", deployment.json());
        all.set("Evaluations", evaluations.json());
        all.set("Allocations", allocations.json());
        return all;
    }

    void print(Terminal terminal) {
        ApiJob shown = job.as(ApiJob.class);
        new TextTable()
                .row("Job", shown.id())
                .row("Namespace", shown.namespace())
                .row("Type", shown.type())
                .row("Status", shown.shownStatus())
                .row("Version", shown.version())
                .row("Submitted", LocalTimes.full(shown.submitTime()))
                .print(terminal);
        terminal.heading("Groups");
        var groups = new TextTable("GROUP", "QUEUED", "STARTING", "RUNNING", "FAILED", "COMPLETE", "LOST");
        summary.as(ApiJob.Summary.class)
                .summary()
                .forEach((name, n) ->
                        groups.row(name, n.queued(), n.starting(), n.running(), n.failed(), n.complete(), n.lost()));
        groups.print(terminal);
        List<String> unplaced = UnplacedGroup.explain(ApiEvaluation.unplaced(evaluations.list(ApiEvaluation.class)));
        if (!unplaced.isEmpty() && !shown.stop()) {
            terminal.heading("Waiting");
            unplaced.forEach(line -> terminal.line(Style.NOTE, line));
        }
        deployment.optional(ApiDeployment.class).ifPresent(latest -> print(latest, terminal));
        print(allocations.list(ApiAllocation.class), terminal);
    }

    private static void print(ApiDeployment latest, Terminal terminal) {
        terminal.heading("Latest deployment");
        var table = new TextTable()
                .row("ID", latest.id())
                .row("Version", latest.jobVersion())
                .row("Status", latest.status())
                .row("Description", latest.statusDescription());
        latest.taskGroups().forEach((name, group) -> table.row("Group " + name, group.progress()));
        table.print(terminal);
    }

    private static void print(List<ApiAllocation> all, Terminal terminal) {
        if (all.isEmpty()) {
            return;
        }
        terminal.heading("Allocations");
        var table = new TextTable("ID", "NAME", "NODE", "VERSION", "DESIRED", "STATUS", "HEALTH", "CREATED");
        all.stream()
                .sorted(Comparator.comparingLong(ApiAllocation::createIndex)
                        .reversed()
                        .thenComparing(ApiAllocation::name))
                .forEach(a -> table.row(
                        a.shortId(),
                        a.name(),
                        a.nodeName(),
                        a.jobVersion(),
                        a.desiredStatus(),
                        a.clientStatus(),
                        a.health(),
                        LocalTimes.full(a.createTime())));
        table.print(terminal);
        all.stream()
                .filter(ApiAllocation::isWanted)
                .forEach(a -> a.problems().forEach(problem -> terminal.line(Style.BAD, a.shortId() + ": " + problem)));
    }
}
