/** The cluster in numbers. */
@NullMarked
package dev.caravan.api.features.metrics;

import org.jspecify.annotations.NullMarked;
