/** This package holds the settings that every service has, and the check of them all at the start. */
@NullMarked
package dev.caravan.runtime.settings.edge;

import org.jspecify.annotations.NullMarked;
