/** This package decides which write comes next, for every Consul agent. */
@NullMarked
package dev.caravan.consul.sync;

import org.jspecify.annotations.NullMarked;
