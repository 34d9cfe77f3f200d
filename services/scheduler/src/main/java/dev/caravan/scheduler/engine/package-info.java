/**
 * This package is the scheduler's state machine: events, heartbeats and the time go in, and plans come out. It has no
 * thread, clock or I/O of its own, so a test drives it exactly as the service does.
 */
@NullMarked
package dev.caravan.scheduler.engine;

import org.jspecify.annotations.NullMarked;
