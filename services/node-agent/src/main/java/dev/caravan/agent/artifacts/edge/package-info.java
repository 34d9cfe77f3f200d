/** This package configures artifacts and offers them to the agent. */
@NullMarked
package dev.caravan.agent.artifacts.edge;

import org.jspecify.annotations.NullMarked;
