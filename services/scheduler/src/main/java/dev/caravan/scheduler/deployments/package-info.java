/**
 * This package follows the course of a deployment: verdicts on its allocations, its counts, its deadlines and its end.
 */
@NullMarked
package dev.caravan.scheduler.deployments;

import org.jspecify.annotations.NullMarked;
