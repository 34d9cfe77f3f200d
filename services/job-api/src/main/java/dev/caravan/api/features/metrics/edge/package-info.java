/** Readiness, meters and their routes. */
@NullMarked
package dev.caravan.api.features.metrics.edge;

import org.jspecify.annotations.NullMarked;
