/** This package offers the {@code secret} block to the agent. */
@NullMarked
package dev.caravan.agent.secrets.edge;

import org.jspecify.annotations.NullMarked;
