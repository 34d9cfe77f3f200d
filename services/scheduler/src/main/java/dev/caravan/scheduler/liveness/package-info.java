/** This package tracks what is heard from, and what follows from silence. */
@NullMarked
package dev.caravan.scheduler.liveness;

import org.jspecify.annotations.NullMarked;
