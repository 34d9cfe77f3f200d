/** This package is what the chaos and upgrade runs share: a cluster, its users, and checks of the promises. */
@NullMarked
package dev.caravan.rig;

import org.jspecify.annotations.NullMarked;
