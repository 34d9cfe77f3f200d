/** This package shares the agent's heap among jobs, so that no task can use it up. docs/nodes.md has the sums. */
@NullMarked
package dev.caravan.agent.budget;

import org.jspecify.annotations.NullMarked;
