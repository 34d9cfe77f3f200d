/** This package keeps allocations' records, notes and job specifications in the data folder. */
@NullMarked
package dev.caravan.agent.alloc.store;

import org.jspecify.annotations.NullMarked;
