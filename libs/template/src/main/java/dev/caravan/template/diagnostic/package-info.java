/** This package holds errors, and the limits that cause some of them. */
@NullMarked
package dev.caravan.template.diagnostic;

import org.jspecify.annotations.NullMarked;
