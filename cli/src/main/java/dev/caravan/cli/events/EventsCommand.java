package dev.caravan.cli.events;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.ShortIds;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.model.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code caravan events} follows the cluster's event stream. */
@Command(
        name = "events",
        description = "Follow the cluster's events, from now or from an earlier index.",
        footer = {
            "%nExamples:",
            "  caravan events --topic '*:web'            everything about the job web",
            "  caravan events --from 1 --namespace '*'   all that is retained, then on",
            "  caravan events --topic Node --json | jq .Payload.Node.Status"
        })
public final class EventsCommand extends ApiCommand implements Callable<Integer> {
    private static final Duration RETRY = Duration.ofSeconds(1);

    @Option(
            names = "--from",
            paramLabel = "INDEX",
            description = "Replay from this index, or from the oldest one that is retained.")
    @Nullable
    Long from;

    @Option(
            names = {"--topic", "-topic"},
            paramLabel = "TOPIC[:KEY]",
            description =
                    "Job, Deployment, Allocation, Evaluation, Node, Plan, Service or *, and a job's or a thing's id. May be repeated.")
    List<String> topics = new ArrayList<>();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "EVENTS",
            description = "End after this many events.")
    long remaining = Long.MAX_VALUE;

    @Option(
            names = {"--json", "-json"},
            description = "Print each event whole, as one line of JSON.")
    boolean json;

    /** After a break the stream goes on from the next index, so nothing is lost or shown twice. */
    @Override
    public Integer call() throws InterruptedException {
        if ((from != null && from < 1) || remaining < 1) {
            throw new CommandFailure("--from and --count must be 1 or more.");
        }
        ApiClient api = connect();
        InputStream stream = api.stream(path());
        while (!printedAll(stream)) {
            terminal.warning(
                    from == null
                            ? "the stream broke; what happens until it is back will not be shown"
                            : "the stream broke; it will go on from index " + from);
            stream = reopened(api);
        }
        return terminal.out().checkError() ? Terminal.READER_GONE : 0;
    }

    private InputStream reopened(ApiClient api) throws InterruptedException {
        while (true) {
            Thread.sleep(RETRY);
            try {
                return api.stream(path());
            } catch (RequestFailure failure) {
                if (!failure.isTransient()) {
                    throw failure;
                }
            }
        }
    }

    private String path() {
        return "/event/stream?index=" + (from == null ? 0 : from)
                + topics.stream()
                        .map(topic -> "&topic=" + HttpEndpoint.escape(topic))
                        .collect(Collectors.joining());
    }

    /** Returns false if the stream broke first, be it within a line. */
    private boolean printedAll(InputStream stream) {
        try (var lines = new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                JsonNode frame = Json.MAPPER.readTree(line);
                if (frame.has("Missed")) {
                    terminal.warning("the events from index %s to %s are no longer retained"
                            .formatted(frame.at("/Missed/From"), frame.at("/Missed/To")));
                }
                for (JsonNode event : frame.path("Events")) {
                    print(event);
                    from = event.path("Index").asLong() + 1;
                    if (--remaining == 0 || terminal.out().checkError()) {
                        return true;
                    }
                }
            }
            return false;
        } catch (IOException _) {
            return false;
        }
    }

    private void print(JsonNode event) {
        if (json) {
            terminal.out().println(event);
            return;
        }
        JsonNode thing = event.path("Payload").valueStream().findFirst().orElse(event);
        String status = event.path("Deleted").asBoolean() ? "removed" : first(thing, "ClientStatus", "Status");
        String key = event.path("Key").asText();
        String topic = event.path("Topic").asText();
        String name = switch (topic) {
            case "Job" -> key;
            case "Service" -> first(thing, "ServiceName");
            default -> (ShortIds.of(key) + " " + first(thing, "Name", "JobID")).strip();
        };
        String head = "%-6s %-10s %-29s %s "
                .formatted(event.path("Index"), topic, event.path("Type").asText(), name);
        terminal.out()
                .println(terminal.paint(Style.PLAIN, head.replace('\n', ' '))
                        + terminal.paint(Style.of(status), status));
    }

    private static String first(JsonNode thing, String... members) {
        return Stream.of(members)
                .filter(thing::has)
                .map(it -> thing.path(it).asText())
                .findFirst()
                .orElse("");
    }
}
