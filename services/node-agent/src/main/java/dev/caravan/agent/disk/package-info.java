/** This package measures the agent's disk, and what allocations take of it. */
@NullMarked
package dev.caravan.agent.disk;

import org.jspecify.annotations.NullMarked;
