package dev.caravan.cli.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.jobfile.UserFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan dispatch} runs a parameterized job, and follows it. */
@Command(name = "dispatch", description = "Run a parameterized job, and follow it.")
public final class DispatchCommand extends ApiCommand implements Callable<Integer> {

    @Parameters(index = "0", paramLabel = "JOB", description = "The job's whole id.")
    String id = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PAYLOAD", description = "A file, or - for standard input.")
    @Nullable
    Path payload;

    @Option(
            names = {"--meta", "-meta"},
            paramLabel = "KEY=VALUE",
            description = "A value for the job's meta.")
    Map<String, String> meta = new TreeMap<>();

    @Option(
            names = {"--idempotency-token", "-idempotency-token"},
            paramLabel = "TOKEN",
            description = "Dispatch nothing if an earlier dispatch had this token.")
    String token = "";

    @Option(
            names = {"--detach", "-detach"},
            description = "Return once the job is accepted.")
    boolean detach;

    @Override
    public Integer call() throws InterruptedException {
        ApiClient api = connect();
        String path = ApiClient.jobPath(id) + "/dispatch?idempotency_token=" + HttpEndpoint.escape(token);
        JsonNode reply = api.send(
                        "PUT",
                        path,
                        Map.of("Meta", meta, "Payload", payload == null ? new byte[0] : UserFiles.bytes(payload)))
                .json();
        String child = reply.path("DispatchedJobID").asText();
        String evaluation = reply.path("EvalID").asText();
        terminal.line("Dispatched \"" + child + "\".");
        return detach || evaluation.isEmpty()
                ? 0
                : new RolloutFollower(api, child, evaluation, terminal).follow().exitStatus();
    }
}
