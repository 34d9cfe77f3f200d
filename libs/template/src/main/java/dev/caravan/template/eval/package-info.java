/** This package runs a parsed template. */
@NullMarked
package dev.caravan.template.eval;

import org.jspecify.annotations.NullMarked;
