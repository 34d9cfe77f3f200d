/** This package runs the agent in Quarkus, with its configuration and its Kafka channels. */
@NullMarked
package dev.caravan.agent.node.edge;

import org.jspecify.annotations.NullMarked;
