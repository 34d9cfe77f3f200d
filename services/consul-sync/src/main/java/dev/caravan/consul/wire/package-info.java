/** This package reads and writes Consul's JSON. */
@NullMarked
package dev.caravan.consul.wire;

import org.jspecify.annotations.NullMarked;
