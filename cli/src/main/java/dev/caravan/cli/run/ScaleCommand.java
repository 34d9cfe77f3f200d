package dev.caravan.cli.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.failure.CommandFailure;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan scale} changes a group's count, and follows the rollout. */
@Command(name = "scale", description = "Change how many instances a group has, and follow the rollout.")
public final class ScaleCommand extends ApiCommand implements Callable<Integer> {
    record Groups(SortedMap<String, Object> taskGroups) {}

    @Parameters(index = "0", paramLabel = "JOB", description = "The job's whole id.")
    String id = "";

    @Parameters(index = "1", paramLabel = "COUNT")
    int count;

    @Option(
            names = {"--group", "-group"},
            paramLabel = "NAME",
            description = "Needed if the job has several.")
    @Nullable
    String group;

    @Option(
            names = {"--detach", "-detach"},
            description = "Return once the change is accepted.")
    boolean detach;

    @Override
    public Integer call() throws InterruptedException {
        ApiClient api = connect();
        String path = ApiClient.jobPath(id) + "/scale";
        String target = group != null ? group : onlyGroup(api.get(path).as(Groups.class));
        JsonNode reply = api.send("PUT", path, Map.of("Count", count, "Target", Map.of("Group", target)))
                .json();
        terminal.line("Scaling group \"%s\" of \"%s\" to %d.".formatted(target, id, count));
        return detach
                ? 0
                : new RolloutFollower(api, id, reply.path("EvalID").asText(), terminal)
                        .follow()
                        .exitStatus();
    }

    private static String onlyGroup(Groups job) {
        if (job.taskGroups().size() != 1) {
            throw new CommandFailure("say with --group which to scale: "
                    + String.join(", ", job.taskGroups().keySet()) + ".");
        }
        return job.taskGroups().firstKey();
    }
}
