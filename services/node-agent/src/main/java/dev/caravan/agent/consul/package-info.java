/** This package calls the node's Consul agent. */
@NullMarked
package dev.caravan.agent.consul;

import org.jspecify.annotations.NullMarked;
