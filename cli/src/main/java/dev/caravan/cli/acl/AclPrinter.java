package dev.caravan.cli.acl;

import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.terminal.TextTable;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ACL printer prints tokens and policies. */
final class AclPrinter {
    record Token(
            String accessorId,
            String secretId,
            String name,
            String type,
            List<String> policies,
            List<Role> roles,
            @Nullable Instant expirationTime) {

        String holds() {
            return type.equals("management")
                    ? "everything"
                    : Stream.concat(policies.stream(), roles.stream().map(role -> "role " + role.name()))
                            .collect(Collectors.joining(", "));
        }

        String expires() {
            return expirationTime == null ? "never" : LocalTimes.full(expirationTime);
        }
    }

    record Role(String name) {}

    record Policy(String name, String description) {}

    private AclPrinter() {}

    static void token(HttpReply reply, boolean withSecret, Terminal terminal) {
        Token token = reply.as(Token.class);
        TextTable table = new TextTable().row("Accessor", token.accessorId());
        if (withSecret) {
            table.row("Secret", token.secretId());
        }
        table.row("Name", token.name())
                .row("Holds", token.holds())
                .row("Expires", token.expires())
                .print(terminal);
        if (withSecret) {
            terminal.err().println("Keep the secret, for NOMAD_TOKEN: the cluster has only its hash.");
        }
    }

    static void tokens(HttpReply reply, Terminal terminal) {
        var table = new TextTable("ACCESSOR", "NAME", "HOLDS", "EXPIRES");
        reply.list(Token.class).forEach(it -> table.row(it.accessorId(), it.name(), it.holds(), it.expires()));
        table.print(terminal);
    }

    static void policies(HttpReply reply, Terminal terminal) {
        var table = new TextTable("NAME", "DESCRIPTION");
        reply.list(Policy.class).forEach(it -> table.row(it.name(), it.description()));
        table.print(terminal);
    }
}
