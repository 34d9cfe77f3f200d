/** This package tests the conditions of {@code constraint} and {@code affinity} blocks. */
@NullMarked
package dev.caravan.scheduler.constraints;

import org.jspecify.annotations.NullMarked;
