/** This package declares what a template asks of the world, and what it is told. */
@NullMarked
package dev.caravan.template.query;

import org.jspecify.annotations.NullMarked;
