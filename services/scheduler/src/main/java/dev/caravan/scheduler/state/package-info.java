/** This package holds the scheduler's copy of what job-api has committed. */
@NullMarked
package dev.caravan.scheduler.state;

import org.jspecify.annotations.NullMarked;
