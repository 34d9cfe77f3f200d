/** This package calls the node's Consul agent, and gets each task its own Consul tokens. */
@NullMarked
package dev.caravan.agent.consul;

import org.jspecify.annotations.NullMarked;
