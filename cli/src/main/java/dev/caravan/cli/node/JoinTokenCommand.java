package dev.caravan.cli.node;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.TextTable;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan node join-token} makes, lists and deletes the tokens with which new nodes join. */
@Command(name = "join-token", description = "Make, list or delete the tokens with which new nodes join.")
final class JoinTokenCommand extends NodeSubcommand {
    enum Action {
        LIST,
        CREATE,
        DELETE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Token(String id, String secretId, String nodePool, Instant expirationTime) {
        String expires() {
            return LocalTimes.full(expirationTime) + (expirationTime.isAfter(Instant.now()) ? "" : " (expired)");
        }
    }

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "list (the default), create or delete.")
    Action action = Action.LIST;

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "The token to delete.")
    String id = "";

    @Option(
            names = {"--pool", "-pool"},
            paramLabel = "NAME",
            description = "The node pool that the new token admits to. Default: default.")
    String pool = "";

    @Option(
            names = {"--ttl", "-ttl"},
            paramLabel = "DURATION",
            description = "How long the new token lasts, such as 8h. Default: 1h.")
    String ttl = "";

    @Override
    void run(ApiClient api) {
        if (id.isEmpty() == (action == Action.DELETE)) {
            throw new CommandFailure("join-token " + action + (id.isEmpty() ? " takes an ID." : " takes no ID."));
        }
        if (action != Action.CREATE && !(pool.isEmpty() && ttl.isEmpty())) {
            throw new CommandFailure("--pool and --ttl are for create.");
        }
        switch (action) {
            case LIST -> json.printOr(api.get("/node/join-tokens"), this::list);
            case CREATE ->
                json.printOr(api.send("PUT", "/node/join-tokens", Map.of("NodePool", pool, "TTL", ttl)), this::created);
            case DELETE ->
                json.printOr(
                        api.send("DELETE", "/node/join-token/" + HttpEndpoint.escape(id), null),
                        _ -> terminal.line("Deleted join token " + id + ". The nodes that joined with it stay."));
        }
    }

    private void list(HttpReply reply) {
        var table = new TextTable("ID", "POOL", "EXPIRES");
        reply.list(Token.class).forEach(it -> table.row(it.id(), it.nodePool(), it.expires()));
        table.print(terminal);
    }

    private void created(HttpReply reply) {
        Token token = reply.as(Token.class);
        new TextTable()
                .row("ID", token.id())
                .row("Secret", token.secretId())
                .row("Pool", token.nodePool())
                .row("Expires", token.expires())
                .print(terminal);
        terminal.err().println("Give the secret to new agents as caravan.token: the cluster has only its hash.");
    }
}
