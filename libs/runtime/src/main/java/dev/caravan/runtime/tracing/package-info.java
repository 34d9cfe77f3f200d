/** This package records one OpenTelemetry trace for each evaluation, through all four services. */
@NullMarked
package dev.caravan.runtime.tracing;

import org.jspecify.annotations.NullMarked;
