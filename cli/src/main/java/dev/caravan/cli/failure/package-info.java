/** This package holds the failure that any part of a command may throw. */
@NullMarked
package dev.caravan.cli.failure;

import org.jspecify.annotations.NullMarked;
