package dev.caravan.cli.alloc;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.ApiJob;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.terminal.TextTable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan action} runs one of a job's actions, or lists them. */
@Command(name = "action", description = "Run one of a job's actions and exit as it does, or list them.")
public final class ActionCommand extends ApiCommand implements Callable<Integer> {
    private record Action(String name, String command, List<String> args, String taskName, String taskGroupName) {}

    @Parameters(index = "0", paramLabel = "ID", description = TargetAllocation.ID)
    String prefix = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "ACTION", description = "Without one, they are listed.")
    @Nullable
    String name;

    @Option(
            names = {"--group", "-group"},
            paramLabel = "GROUP",
            description = "Needed if several groups have the action.")
    @Nullable
    String group;

    @Option(
            names = {"--task", "-task"},
            paramLabel = "TASK",
            description = "Needed if several tasks have the action.")
    @Nullable
    String task;

    @Mixin
    TtyOptions exec = new TtyOptions();

    @Override
    public Integer call() {
        ApiClient api = connect();
        return switch (IdLookup.jobOrAllocation(api, prefix)) {
            case IdLookup.Found.OfAllocation(ApiAllocation allocation) ->
                name == null
                        ? list(offered(api.in(allocation.namespace()), allocation.jobId(), allocation.taskGroup()))
                        : run(TargetAllocation.of(api, allocation), name);
            case IdLookup.Found.OfJob(ApiJob job) -> {
                List<Action> offered = offered(api.in(job.namespace()), job.id(), group);
                yield name == null ? list(offered) : run(choose(api, job, offered), name);
            }
        };
    }

    private List<Action> offered(ApiClient api, String job, @Nullable String inGroup) {
        return api.get(ApiClient.jobPath(job) + "/actions").list(Action.class).stream()
                .filter(each -> inGroup == null || each.taskGroupName().equals(inGroup))
                .filter(each -> task == null || each.taskName().equals(task))
                .toList();
    }

    private TargetAllocation choose(ApiClient api, ApiJob job, List<Action> offered) {
        List<String> groups = offered.stream()
                .filter(each -> each.name().equals(name))
                .map(Action::taskGroupName)
                .distinct()
                .toList();
        if (groups.isEmpty()) {
            throw new CommandFailure(
                    "\"%s\" has no action \"%s\" there: caravan action %1$s lists them.".formatted(job.id(), name));
        }
        if (groups.size() > 1) {
            throw new CommandFailure(
                    "name one of the groups that have it, with --group: " + String.join(", ", groups) + ".");
        }
        return TargetAllocation.newest(api, job, each -> each.taskGroup().equals(groups.getFirst()));
    }

    private int run(TargetAllocation target, String action) {
        return exec.run(
                target.api(),
                ApiClient.jobPath(target.allocation().jobId()) + "/action?allocID="
                        + target.allocation().id() + "&action=" + HttpEndpoint.escape(action) + "&task="
                        + HttpEndpoint.escape(Objects.toString(task, "")));
    }

    private int list(List<Action> actions) {
        var table = new TextTable("Action", "Group", "Task", "Command");
        actions.forEach(each -> table.row(
                each.name(),
                each.taskGroupName(),
                each.taskName(),
                each.command() + " " + String.join(" ", each.args())));
        table.print(terminal);
        return 0;
    }
}
