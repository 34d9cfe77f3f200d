/** This package downloads what a task's {@code artifact} blocks name. */
@NullMarked
package dev.caravan.agent.artifacts;

import org.jspecify.annotations.NullMarked;
