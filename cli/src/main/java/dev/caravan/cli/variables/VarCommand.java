package dev.caravan.cli.variables;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan var} lists variables, or gets, puts or purges one. */
@Command(name = "var", description = "List variables, or get, put or purge one.")
public final class VarCommand extends ApiCommand implements Runnable {
    enum Action {
        LIST,
        GET,
        PUT,
        PURGE
    }

    record Variable(
            String namespace, String path, long modifyIndex, long modifyTime, SortedMap<String, String> items) {}

    private static final int CONFLICT = 409;

    @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "list, get, put or purge.")
    Action action = Action.LIST;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PATH", description = "The variable, or a prefix to list.")
    String path = "";

    @Parameters(
            index = "2..*",
            paramLabel = "KEY=VALUE",
            description = "All the items to put. KEY=@FILE reads a file, and KEY=- standard input.")
    List<String> items = new ArrayList<>();

    @Option(
            names = {"--item", "-item"},
            paramLabel = "KEY",
            description = "Get only this item's value, exactly as it is.")
    @Nullable
    String item;

    @Option(
            names = {"--check-index", "-check-index"},
            paramLabel = "INDEX",
            description = "Put or purge only if the variable is still at this index.")
    @Nullable
    Long checkIndex;

    @Option(
            names = {"--force", "-force"},
            description = "Put over whatever is there.")
    boolean force;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public void run() {
        require(action == Action.LIST || !path.isEmpty(), "name the variable's path.");
        require(items.isEmpty() != (action == Action.PUT), "put needs items, as KEY=VALUE, and only put takes them.");
        require(item == null || (action == Action.GET && !json.isSet()), "--item is for get, without --json.");
        require(!force || (action == Action.PUT && checkIndex == null), "--force is for put, without --check-index.");
        require(
                checkIndex == null || action == Action.PUT || action == Action.PURGE,
                "--check-index is for put and purge.");
        ApiClient api = connect();
        switch (action) {
            case LIST -> json.printOr(api.get("/vars?prefix=" + HttpEndpoint.escape(path)), this::list);
            case GET -> json.printOr(api.get(route()), this::show);
            case PUT -> json.printOr(put(api), this::confirmPut);
            case PURGE -> {
                change(api, "DELETE", checkIndex, null);
                terminal.line("Purged " + path + ".");
            }
        }
    }

    private void list(HttpReply reply) {
        var table = new TextTable("NAMESPACE", "PATH", "INDEX", "CHANGED");
        for (Variable each : reply.list(Variable.class)) {

            table.row(each.namespace(), each.path(), each.modifyIndex(), LocalTimes.full(each.modifyTime()));
        }
        table.print(terminal);
    }

    private void show(HttpReply reply) {
        Variable variable = reply.as(Variable.class);
        if (item != null) {
            String value = variable.items().get(item);
            require(
                    value != null,
                    "%s has no item \"%s\". It has: %s."
                            .formatted(
                                    path,
                                    item,
                                    String.join(", ", variable.items().keySet())));
            terminal.out().print(value);
            terminal.out().flush();
        } else {
            new TextTable()
                    .row("Path", variable.path())
                    .row("Namespace", variable.namespace())
                    .row("Index", variable.modifyIndex())
                    .print(terminal);
            terminal.heading("Items");
            var table = new TextTable();
            variable.items().forEach(table::row);
            table.print(terminal);
        }
    }

    /** A put replaces every item, so it never overwrites unasked. */
    private HttpReply put(ApiClient api) {
        Long index = checkIndex == null && !force ? Long.valueOf(0) : checkIndex;
        return change(api, "PUT", index, Map.of("Items", ItemArguments.read(items, System.in)));
    }

    private void confirmPut(HttpReply reply) {
        terminal.line("Wrote %s, at index %d."
                .formatted(path, reply.as(Variable.class).modifyIndex()));
    }

    private HttpReply change(ApiClient api, String method, @Nullable Long index, @Nullable Object body) {
        try {
            return api.send(method, route() + (index == null ? "" : "?cas=" + index), body);
        } catch (RequestFailure e) {
            if (e.status() != CONFLICT) {
                throw e;
            }
            // The answer holds the present items, which must not be printed as an error.
            throw new CommandFailure(
                    index == null
                            ? path + " is locked."
                            : index == 0
                                    ? path + " exists. To replace all its items, add --force or --check-index."
                                    : path + " is not at index " + index + ", or is locked.");
        }
    }

    private String route() {
        return "/var/" + HttpEndpoint.escape(path.replaceAll("^/+|/+$", "")).replace("%2F", "/");
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new CommandFailure(message);
        }
    }
}
