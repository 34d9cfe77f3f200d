/** This package keeps a service's memory in step with what it holds. */
@NullMarked
package dev.caravan.runtime.memory;

import org.jspecify.annotations.NullMarked;
