/** This package upgrades a busy cluster one process at a time, and checks that its tasks and users noticed nothing. */
@NullMarked
package dev.caravan.upgrade;

import org.jspecify.annotations.NullMarked;
