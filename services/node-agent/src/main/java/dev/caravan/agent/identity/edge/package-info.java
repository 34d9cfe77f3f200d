/** This package offers workload identities to the agent. */
@NullMarked
package dev.caravan.agent.identity.edge;

import org.jspecify.annotations.NullMarked;
