/** This package holds {@code caravan audit}. */
@NullMarked
package dev.caravan.cli.audit;

import org.jspecify.annotations.NullMarked;
