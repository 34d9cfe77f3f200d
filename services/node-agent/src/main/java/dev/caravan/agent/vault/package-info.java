/** This package implements the {@code vault} block: a token for each task, and the secrets that are read with it. */
@NullMarked
package dev.caravan.agent.vault;

import org.jspecify.annotations.NullMarked;
