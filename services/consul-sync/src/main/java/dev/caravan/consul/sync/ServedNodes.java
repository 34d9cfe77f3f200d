package dev.caravan.consul.sync;

import dev.caravan.model.id.NodeId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.Node;
import dev.caravan.workload.address.ServiceHost;
import java.net.URI;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * This rule says which nodes this process can serve. A node's loopback URL means another Consul agent on every machine,
 * so it counts only with a sign that the node's Consul agent is the one here.
 *
 * @param named the nodes that the settings name; empty for all
 * @param isLocal whether this machine has an address
 */
public record ServedNodes(Set<NodeId> named, Predicate<IpAddress> isLocal) {
    boolean follows(NodeId node) {
        return named.isEmpty() || named.contains(node);
    }

    /** @param nameHere the name of the Consul agent that answers at that URL from here, or empty while unknown */
    boolean serves(Node node, ConsulAgent agent, String nameHere) {
        return !isLoopback(agent.url())
                || named.contains(node.id())
                || (!nameHere.isEmpty() && nameHere.equals(agent.nodeName()))
                || isLocal.test(node.address());
    }

    private static boolean isLoopback(URI url) {
        String host = Objects.requireNonNullElse(url.getHost(), "");
        return host.equalsIgnoreCase("localhost")
                || (ServiceHost.parse(host).orElse(null) instanceof ServiceHost.Ip(var address)
                        && address.value().isLoopbackAddress());
    }
}
