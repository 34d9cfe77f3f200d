/** This package holds Go's values, as a template sees them. */
@NullMarked
package dev.caravan.template.value;

import org.jspecify.annotations.NullMarked;
