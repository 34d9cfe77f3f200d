/** This package writes values, numbers and times as Go does. */
@NullMarked
package dev.caravan.template.format;

import org.jspecify.annotations.NullMarked;
