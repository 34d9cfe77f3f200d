package dev.caravan.cli.node;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.api.ShortIds;
import dev.caravan.cli.failure.CommandFailure;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan node revoke} shuts a node out of the cluster for good. */
@Command(name = "revoke", description = "Shut a node out for good, and replace its allocations. This cannot be undone.")
final class RevokeCommand extends NodeSubcommand {
    record Answer(List<String> deletedJoinTokens, boolean configuredJoinTokenRetired) {}

    /** A mistyped name must not be taken for the start of another node's id. */
    private static final int SHORTEST_ID = 8;

    @Parameters(paramLabel = "NODE", description = "The node's name, or at least 8 characters of its id.")
    String wanted = "";

    @Option(
            names = {"--keep-join-token", "-keep-join-token"},
            description = "Leave its join token valid, although the machine could join with it as a new node.")
    boolean keepJoinToken;

    @Override
    void run(ApiClient api) {
        String id = IdLookup.node(api, wanted);
        String name = api.get("/node/" + id).json().path("Name").asText();
        if (!name.equals(wanted) && wanted.length() < SHORTEST_ID) {
            throw new CommandFailure("no node is named \"%s\". To revoke %s, give that name or %s."
                    .formatted(wanted, name, ShortIds.of(id)));
        }
        json.printOr(api.send("PUT", "/node/" + id + "/revoke", Map.of("KeepJoinToken", keepJoinToken)), reply -> {
            Answer answer = reply.as(Answer.class);
            terminal.line("Revoked " + name + " (" + id + ").");
            answer.deletedJoinTokens().forEach(token -> terminal.line("Deleted its join token " + token + "."));
            if (answer.configuredJoinTokenRetired()) {
                terminal.line(
                        "It held caravan.join-token, which now admits no new node. Change that setting, or use `caravan node join-token create`.");
            }
        });
    }
}
