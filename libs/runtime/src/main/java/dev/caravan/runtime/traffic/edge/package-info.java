/** This package observes a service's Kafka traffic, for readiness, meters and traces. */
@NullMarked
package dev.caravan.runtime.traffic.edge;

import org.jspecify.annotations.NullMarked;
