package dev.caravan.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.api.ShortIds;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.TextTable;
import dev.caravan.model.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan audit} shows who changed what. */
@Command(name = "audit", description = "Show who changed what, newest first. Without --namespace, in all of them.")
public final class AuditCommand extends ApiCommand implements Runnable {
    record Entry(Instant time, Actor actor, String method, String path, String namespace, String target, int status) {
        String outcome() {
            return status == 0
                    ? "unknown"
                    : status < 400 ? "done" : status == 403 ? "denied" : "failed (" + status + ")";
        }
    }

    record Actor(String type, String id, String name, String address) {
        String label() {
            return id.isEmpty() ? type : (name + " (" + ShortIds.of(id) + ")").strip();
        }
    }

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = "Only this job, variable, policy or other thing.")
    String target = "";

    @Option(
            names = {"--actor", "-actor"},
            paramLabel = "WHO",
            description = "Only this token, by its name or accessor.")
    String actor = "";

    @Option(
            names = {"--since", "-since"},
            paramLabel = "WHEN",
            description = "A duration, such as 24h, or a time in RFC 3339.")
    String since = "";

    @Option(
            names = {"--limit", "-limit"},
            paramLabel = "N",
            description = "At most so many. Default: 50.")
    int limit = 50;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public void run() {
        ApiClient api = connect();
        List<JsonNode> entries = fetch(namesNamespace() ? api : api.in("*"));
        if (json.isSet()) {
            terminal.json(entries);
            return;
        }
        var table = new TextTable("TIME", "WHO", "FROM", "REQUEST", "NAMESPACE", "TARGET", "OUTCOME");
        entries.stream()
                .map(it -> Json.MAPPER.convertValue(it, Entry.class))
                .forEach(it -> table.row(
                        LocalTimes.full(it.time()),
                        it.actor().label(),
                        it.actor().address(),
                        it.method() + " " + it.path(),
                        it.namespace(),
                        it.target(),
                        it.outcome()));
        table.print(terminal);
    }

    private List<JsonNode> fetch(ApiClient api) {
        String path = "/audit?target=%s&actor=%s&since=%s"
                .formatted(HttpEndpoint.escape(target), HttpEndpoint.escape(actor), HttpEndpoint.escape(since));
        var entries = new ArrayList<JsonNode>();
        String next = "";
        while (entries.size() < limit) {
            HttpReply page = api.get(path + "&per_page=" + (limit - entries.size()) + "&next_token=" + next);
            page.json().forEach(entries::add);
            next = page.header("X-Nomad-NextToken").orElse("");
            if (next.isEmpty()) {
                break;
            }
        }
        return entries;
    }
}
