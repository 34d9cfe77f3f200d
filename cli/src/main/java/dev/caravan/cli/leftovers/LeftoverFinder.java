package dev.caravan.cli.leftovers;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.cli.leftovers.ConsulCatalogClient.Check;
import dev.caravan.cli.leftovers.ConsulCatalogClient.Node;
import dev.caravan.cli.leftovers.ConsulCatalogClient.Service;
import dev.caravan.cli.leftovers.Leftover.Holder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The finder looks for Nomad's registrations in the catalog and in reachable Consul agents, and can remove them. */
final class LeftoverFinder {
    private static final String PREFIX = "_nomad-";

    private final ConsulCatalogClient entry;
    private final Map<String, ConsulCatalogClient> agents = new HashMap<>();

    /**
     * The token is sent to {@code entry} and {@code others}, and to no other address unless {@link #discover} is
     * called.
     */
    LeftoverFinder(ConsulCatalogClient entry, List<String> others) {
        this.entry = entry;
        agents.put(entry.nodeName(), entry);
        others.stream().map(entry::at).forEach(agent -> agents.put(agent.nodeName(), agent));
    }

    /**
     * Tries the Consul agent of every live node, at the address that the catalog gives. Returns why some did not
     * answer.
     */
    List<String> discover() {
        Set<String> alive = alive(entry.checks());
        var failures = new ArrayList<String>();
        for (Node node : entry.nodes()) {
            if (alive.contains(node.node()) && !agents.containsKey(node.node())) {
                try {
                    ConsulCatalogClient agent = entry.on(node);
                    // A Consul agent goes under the name that it gives itself, since an address may have changed hands.
                    agents.putIfAbsent(agent.nodeName(), agent);
                } catch (CommandFailure failure) {
                    failures.add("node " + node.node() + ": " + failure.getMessage());
                }
            }
        }
        return failures;
    }

    List<Leftover> find() {
        List<Check> checks = entry.checks();
        Set<String> alive = alive(checks);
        Map<List<String>, String> health = checks.stream()
                .collect(Collectors.toMap(c -> List.of(c.node(), c.serviceId()), Check::status, LeftoverFinder::worse));
        var addresses = new TreeMap<String, String>();
        agents.keySet().forEach(node -> addresses.put(node, ""));
        entry.nodes().forEach(node -> addresses.put(node.node(), node.address()));
        var found = new ArrayList<Leftover>();
        addresses.forEach((node, nodeAddress) -> holdings(node, alive.contains(node))
                .forEach((service, holder) -> {
                    String address = service.address().isEmpty() ? nodeAddress : service.address();
                    String status = health.getOrDefault(List.of(node, service.id()), "");
                    found.add(new Leftover(
                            node, service.id(), service.service(), address, service.port(), status, holder));
                }));
        return found;
    }

    /** Throws {@link CommandFailure} if the entry could not be removed for good. */
    void remove(Leftover leftover) {
        switch (leftover.heldBy()) {
            case AGENT -> {
                Objects.requireNonNull(agents.get(leftover.node())).deregister(leftover.id());
                // The Consul agent would tell the catalog itself, but with Nomad's token, which may be dead by now.
                removeFromCatalog(leftover);
            }
            case CATALOG -> removeFromCatalog(leftover);
            case UNREACHED_AGENT ->
                throw new CommandFailure(
                        "that node's agent would put it back. Run this there, or add --all-agents or --agent.");
        }
    }

    /** Consul may refuse to remove an entry that has just gone. */
    private void removeFromCatalog(Leftover leftover) {
        try {
            entry.deregisterFromCatalog(leftover.node(), leftover.id());
        } catch (RequestFailure failure) {
            if (entry.catalogServices(leftover.node()).stream()
                    .anyMatch(each -> each.id().equals(leftover.id()))) {
                throw failure;
            }
        }
    }

    private Map<Service, Holder> holdings(String node, boolean alive) {
        var holdings = new TreeMap<Service, Holder>(Comparator.comparing(Service::id));
        ConsulCatalogClient agent = agents.get(node);
        Holder otherwise = agent == null && alive ? Holder.UNREACHED_AGENT : Holder.CATALOG;
        entry.catalogServices(node).forEach(service -> holdings.put(service, otherwise));
        if (agent != null) {
            agent.ownServices().forEach(service -> holdings.put(service, Holder.AGENT));
        }
        holdings.keySet().removeIf(service -> !service.id().startsWith(PREFIX));
        return holdings;
    }

    private static Set<String> alive(List<Check> checks) {
        return checks.stream()
                .filter(check ->
                        check.checkId().equals("serfHealth") && check.status().equals("passing"))
                .map(Check::node)
                .collect(Collectors.toSet());
    }

    private static String worse(String a, String b) {
        return a.equals("critical") || b.equals("passing") ? a : b;
    }
}
