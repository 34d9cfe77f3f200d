/**
 * This package makes the next plan from one job's committed state, the fleet, the time and a random generator.
 *
 * <p>It compares what is wanted with what there is, and never asks what happened. So an event that was lost, doubled or
 * seen by another scheduler makes no difference, and a refused plan is simply made again.
 *
 * <p>A <em>slot</em> is one instance that a group should have: an index below its count, or for a system job a node.
 * Its <em>occupant</em> is the allocation that runs there, or else the last one that did. An occupant is
 * <em>outdated</em> if it is of an earlier version and cannot be updated in place.
 */
@NullMarked
package dev.caravan.scheduler.planning;

import org.jspecify.annotations.NullMarked;
