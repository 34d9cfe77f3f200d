/** This package makes nodes that exist only as registrations, for measuring a large cluster on one machine. */
@NullMarked
package dev.caravan.simulated;

import org.jspecify.annotations.NullMarked;
