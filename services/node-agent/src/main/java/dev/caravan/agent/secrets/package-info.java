/** This package implements the {@code secret} block. */
@NullMarked
package dev.caravan.agent.secrets;

import org.jspecify.annotations.NullMarked;
