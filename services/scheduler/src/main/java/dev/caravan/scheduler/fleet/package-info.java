/** This package tracks the nodes, and how much of each is taken. */
@NullMarked
package dev.caravan.scheduler.fleet;

import org.jspecify.annotations.NullMarked;
