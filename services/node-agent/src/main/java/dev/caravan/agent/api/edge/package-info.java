/** This package serves the agent's {@code /v1/client} API. */
@NullMarked
package dev.caravan.agent.api.edge;

import org.jspecify.annotations.NullMarked;
