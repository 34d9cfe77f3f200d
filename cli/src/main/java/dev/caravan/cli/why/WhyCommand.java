package dev.caravan.cli.why;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.Style;
import dev.caravan.model.id.JobKey;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code caravan why} says why a job is not running, or not healthy. */
@Command(
        name = "why",
        description = "Say why a job is not running, or not healthy.",
        footer = "%nExits with 0 if nothing stands in its way, and 2 if something does.")
public final class WhyCommand extends ApiCommand implements Callable<Integer> {
    record Answer(String jobId, long version, boolean ok, String summary, List<ApiObstacle> obstacles) {}

    @Parameters(paramLabel = "JOB", description = "The job's id, or its start.")
    String prefix = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public Integer call() {
        ApiClient api = connect();
        JobKey job = IdLookup.jobOrItsWork(api, prefix);
        HttpReply reply = api.in(job.namespace()).get(ApiClient.jobPath(job.id()) + "/why");
        Answer answer = reply.as(Answer.class);
        json.printOr(reply, _ -> print(answer));
        return answer.ok() ? 0 : 2;
    }

    private void print(Answer answer) {
        terminal.line(
                answer.ok() ? Style.GOOD : Style.STRONG,
                "\"%s\", version %d: %s.%s"
                        .formatted(
                                answer.jobId(),
                                answer.version(),
                                answer.summary(),
                                answer.ok() ? " Nothing stands in its way." : ""));
        for (ApiObstacle obstacle : answer.obstacles()) {
            terminal.heading(
                    obstacle.stage() + (obstacle.group().isEmpty() ? "" : " of group \"" + obstacle.group() + "\""));
            obstacle.print(terminal);
        }
    }
}
