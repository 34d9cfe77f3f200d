/** This package decides which settings a service knows. */
@NullMarked
package dev.caravan.runtime.settings;

import org.jspecify.annotations.NullMarked;
