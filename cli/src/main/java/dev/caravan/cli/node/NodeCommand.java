package dev.caravan.cli.node;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.api.ShortIds;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan node} lists the nodes, or shows or changes one. */
@Command(
        name = "node",
        description = "List the nodes, or show, change or revoke one.",
        subcommands = {RevokeCommand.class, JoinTokenCommand.class})
public final class NodeCommand extends ApiCommand implements Runnable {
    record Node(
            String id,
            String name,
            String address,
            String datacenter,
            String nodePool,
            String status,
            String statusDescription,
            boolean revoked,
            SortedMap<String, String> attributes,
            String schedulingEligibility,
            boolean drain,
            SortedMap<String, Driver> drivers,
            SortedMap<String, Volume> hostVolumes,
            SortedMap<String, String> meta) {
        /** The list of nodes has no attributes, and tells of a shortage in the description. */
        String statusInWords() {
            if (revoked) {
                return status + " (revoked)";
            }
            String lack = attributes.get("unique.storage.shortage");
            String trouble = lack == null ? statusDescription : "short of disk: " + lack;
            return trouble.startsWith("short of disk") ? status + " (" + trouble + ")" : status;
        }

        String eligibility() {
            return drain ? "draining" : schedulingEligibility;
        }
    }

    record Volume(String path, boolean readOnly) {}

    record Driver(boolean healthy, String healthDescription) {}

    @Parameters(arity = "0..1", paramLabel = "NODE", description = "The node's name, its id, or the start of its id.")
    String wanted = "";

    @Option(
            names = {"--eligible", "-eligible"},
            arity = "1",
            paramLabel = "true|false",
            description = "Whether it takes new allocations.")
    @Nullable
    Boolean eligible;

    @Option(
            names = {"--meta", "-meta"},
            paramLabel = "KEY=VALUE",
            description = "Set a value of its meta.")
    Map<String, String> set = new TreeMap<>();

    @Option(
            names = {"--unset", "-unset"},
            paramLabel = "KEY",
            description = "Remove a value from its meta.")
    List<String> unset = new ArrayList<>();

    @Option(
            names = {"--pool", "-pool"},
            paramLabel = "NAME",
            description = "Move it to this node pool. Drain it first.")
    @Nullable
    String pool;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public void run() {
        ApiClient api = connect();
        if (wanted.isEmpty() && eligible == null && pool == null && set.isEmpty() && unset.isEmpty()) {
            json.printOr(api.get("/nodes"), this::list);
        } else {
            String id = change(api, IdLookup.node(api, wanted));
            json.printOr(api.get("/node/" + id), reply -> show(reply.as(Node.class), api));
        }
    }

    private void list(HttpReply reply) {
        var table = new TextTable("ID", "NAME", "ADDRESS", "DATACENTER", "POOL", "STATUS", "ELIGIBILITY");
        for (Node it : reply.list(Node.class)) {
            table.row(
                    ShortIds.of(it.id()),
                    it.name(),
                    it.address(),
                    it.datacenter(),
                    it.nodePool(),
                    it.statusInWords(),
                    it.eligibility());
        }
        table.print(terminal);
    }

    private String change(ApiClient api, String id) {
        if (pool != null) {
            api.send("PUT", "/node/" + id + "/move", Map.of("NodePool", pool));
        }
        if (eligible != null) {
            api.send(
                    "PUT",
                    "/node/" + id + "/eligibility",
                    Map.of("NodeID", id, "Eligibility", eligible ? "eligible" : "ineligible"));
        }
        var meta = new TreeMap<String, @Nullable String>(set);
        unset.forEach(key -> meta.put(key, null));
        if (!meta.isEmpty()) {
            api.send("PUT", "/client/metadata", Map.of("NodeID", id, "Meta", meta));
        }
        return id;
    }

    private void show(Node node, ApiClient api) {
        TextTable facts = new TextTable()
                .row("Node", node.name() + " (" + node.id() + ")")
                .row("Address", node.address())
                .row("Datacenter", node.datacenter())
                .row("Pool", node.nodePool())
                .row("Status", node.statusInWords())
                .row("Eligibility", node.eligibility());
        node.drivers()
                .forEach((name, driver) ->
                        facts.row("Driver " + name, driver.healthy() ? "healthy" : driver.healthDescription()));
        node.hostVolumes()
                .forEach((name, volume) ->
                        facts.row("Volume " + name, volume.path() + (volume.readOnly() ? " (read-only)" : "")));
        node.meta().forEach((key, value) -> facts.row("meta." + key, value));
        facts.print(terminal);
        terminal.heading("Allocations");
        var table = new TextTable("ID", "NAMESPACE", "NAME", "VERSION", "STATUS");
        api.get("/node/" + node.id() + "/allocations").list(ApiAllocation.class).stream()
                .filter(ApiAllocation::isActive)
                .forEach(it -> table.row(it.shortId(), it.namespace(), it.name(), it.jobVersion(), it.clientStatus()));
        table.print(terminal);
    }
}
