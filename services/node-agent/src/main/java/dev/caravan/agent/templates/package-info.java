/**
 * This package implements the {@code template} block: files that follow their data, and the restarts and signals that a
 * change calls for.
 */
@NullMarked
package dev.caravan.agent.templates;

import org.jspecify.annotations.NullMarked;
