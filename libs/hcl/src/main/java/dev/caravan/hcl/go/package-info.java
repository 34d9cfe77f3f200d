/**
 * This package does what Go's libraries do, where both HCL and the template language need it. Nothing here knows either
 * language's values or budget.
 */
@NullMarked
package dev.caravan.hcl.go;

import org.jspecify.annotations.NullMarked;
