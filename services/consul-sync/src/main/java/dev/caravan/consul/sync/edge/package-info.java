/** This package does consul-sync's I/O, on one event loop. */
@NullMarked
package dev.caravan.consul.sync.edge;

import org.jspecify.annotations.NullMarked;
