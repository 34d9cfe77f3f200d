/** This package judges one allocation of a deployment from what has been committed about it. */
@NullMarked
package dev.caravan.scheduler.health;

import org.jspecify.annotations.NullMarked;
