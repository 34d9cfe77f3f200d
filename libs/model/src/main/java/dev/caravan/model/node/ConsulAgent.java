package dev.caravan.model.node;

import java.net.URI;

/**
 * A Consul agent is where a node's services are to be registered. It is public, so it holds no token.
 *
 * @param url as the node reaches it; a loopback one needs a consul-sync on that machine
 * @param nodeName the agent's name in Consul's catalog, or empty while unknown
 */
public record ConsulAgent(URI url, String nodeName) {}
