package dev.caravan.cli.leftovers;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.ConsulVariables;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.terminal.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code caravan leftovers} lists the registrations that Nomad left in Consul, and removes them if asked. */
@Command(
        name = "leftovers",
        description = "List the registrations that Nomad left in Consul, and remove them if asked.",
        footer = ConsulVariables.HELP)
public final class LeftoversCommand implements Callable<Integer> {
    /** {@code error} says why a removal failed. */
    record Result(
            @JsonUnwrapped Leftover leftover,
            boolean removed,
            @Nullable String error) {}

    @Option(names = "--remove", description = "Remove what is listed. Stop Nomad first, or it registers them again.")
    boolean remove;

    @Option(names = "--service", paramLabel = "NAME", description = "Only this service. May be repeated.")
    List<String> services = new ArrayList<>();

    @Option(names = "--agent", paramLabel = "ADDRESS", description = "Also ask this Consul agent. May be repeated.")
    List<String> agents = new ArrayList<>();

    @Option(
            names = "--all-agents",
            description =
                    "Also ask the agent of every live node, at its address in the catalog. Each is sent the token.")
    boolean allAgents;

    @Option(
            names = {"--json", "-json"},
            description = "Print a JSON list.")
    boolean json;

    @Override
    public Integer call() {
        return run(System.getenv(), Terminal.system());
    }

    int run(Map<String, String> environment, Terminal terminal) {
        var finder = new LeftoverFinder(ConsulCatalogClient.from(environment), agents);
        if (allAgents) {
            finder.discover().forEach(terminal::warning);
        }
        List<Result> results = finder.find().stream()
                .filter(leftover -> services.isEmpty() || services.contains(leftover.service()))
                .map(leftover -> remove ? remove(finder, leftover) : new Result(leftover, false, null))
                .toList();
        if (json) {
            terminal.json(results);
        } else {
            print(results, terminal);
        }
        return results.stream().anyMatch(result -> result.error() != null) ? 1 : 0;
    }

    private static Result remove(LeftoverFinder finder, Leftover leftover) {
        try {
            finder.remove(leftover);
            return new Result(leftover, true, null);
        } catch (CommandFailure failure) {
            return new Result(leftover, false, failure.getMessage());
        }
    }

    private void print(List<Result> results, Terminal terminal) {
        if (results.isEmpty()) {
            terminal.line("No registration of Nomad's was found. With ACLs, only what the token may read is seen.");
            return;
        }
        var table = new TextTable("NODE", "SERVICE", "ADDRESS", "PORT", "HEALTH", "HELD BY", "ID");
        results.stream()
                .map(Result::leftover)
                .forEach(l ->
                        table.row(l.node(), l.service(), l.address(), l.port(), l.health(), l.heldBy().text, l.id()));
        table.print(terminal);
        terminal.out().println();
        for (Result result : results) {
            if (result.error() != null) {
                terminal.line(
                        Style.BAD,
                        "Not removed: " + result.leftover().id() + " on "
                                + result.leftover().node() + ": " + result.error());
            }
        }
        terminal.line(
                remove
                        ? "Removed " + results.stream().filter(Result::removed).count() + " of " + results.size() + "."
                        : "Found " + results.size() + ". Nothing was changed: add --remove to remove them.");
    }
}
