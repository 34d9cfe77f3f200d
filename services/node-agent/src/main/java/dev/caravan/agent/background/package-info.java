/** This package runs work in the background, and retries it through outages. */
@NullMarked
package dev.caravan.agent.background;

import org.jspecify.annotations.NullMarked;
