/**
 * This package chooses a node for an allocation, or says why there is none. Nothing here changes the fleet: what a plan
 * has placed so far is kept beside it, in {@link dev.caravan.scheduler.placement.PlannedFleet}.
 */
@NullMarked
package dev.caravan.scheduler.placement;

import org.jspecify.annotations.NullMarked;
