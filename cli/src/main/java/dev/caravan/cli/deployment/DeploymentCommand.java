package dev.caravan.cli.deployment;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.ApiDeployment;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.api.ShortIds;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan deployment} lists deployments, or shows or changes one. */
@Command(name = "deployment", description = "List deployments, or promote, fail, pause or resume one.")
public final class DeploymentCommand extends ApiCommand implements Runnable {
    enum Action {
        LIST,
        STATUS,
        PROMOTE,
        FAIL,
        PAUSE,
        RESUME
    }

    record Row(String id, String jobId, long jobVersion, String status, String statusDescription) {}

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "list, status, promote, fail, pause or resume.")
    Action action = Action.LIST;

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "The deployment's id, or its start.")
    String prefix = "";

    @Option(
            names = {"--group", "-group"},
            paramLabel = "NAME",
            description = "Promote only this group.")
    List<String> groups = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public void run() {
        if (!groups.isEmpty() && action != Action.PROMOTE) {
            throw new CommandFailure("--group is for promote: any other action is on the whole deployment.");
        }
        ApiClient api = connect();
        if (action == Action.LIST) {
            json.printOr(api.get("/deployments?reverse=true&prefix=" + HttpEndpoint.escape(prefix)), this::list);
            return;
        }
        String id = IdLookup.id(api, "deployment", prefix);
        switch (action) {
            case PROMOTE ->
                api.send(
                        "PUT",
                        "/deployment/promote/" + id,
                        Map.of("DeploymentID", id, "All", groups.isEmpty(), "Groups", groups));
            case FAIL -> api.send("PUT", "/deployment/fail/" + id, Map.of("DeploymentID", id));
            case PAUSE, RESUME ->
                api.send("PUT", "/deployment/pause/" + id, Map.of("DeploymentID", id, "Pause", action == Action.PAUSE));
            case LIST, STATUS -> {}
        }
        json.printOr(api.get("/deployment/" + id), this::show);
    }

    private void list(HttpReply reply) {

        var table = new TextTable("ID", "JOB", "VERSION", "STATUS", "DESCRIPTION");
        reply.list(Row.class)
                .forEach(it -> table.row(
                        ShortIds.of(it.id()), it.jobId(), it.jobVersion(), it.status(), it.statusDescription()));
        table.print(terminal);
    }

    private void show(HttpReply reply) {

        Row row = reply.as(Row.class);
        TextTable table = new TextTable()
                .row("Deployment", row.id())
                .row("Job", row.jobId() + ", version " + row.jobVersion())
                .row("Status", row.status())
                .row("Description", row.statusDescription());
        reply.as(ApiDeployment.class)
                .taskGroups()
                .forEach((name, group) -> table.row("Group " + name, group.progress()));
        table.print(terminal);
    }
}
