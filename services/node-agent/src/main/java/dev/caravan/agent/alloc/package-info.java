/**
 * This package runs allocations: {@code Allocations} has an {@code AllocRunner} for each, which has a
 * {@code TaskRunner} for each task.
 */
@NullMarked
package dev.caravan.agent.alloc;

import org.jspecify.annotations.NullMarked;
