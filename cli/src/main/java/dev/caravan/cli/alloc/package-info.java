/** This package holds the commands that reach into an allocation on its node. */
@NullMarked
package dev.caravan.cli.alloc;

import org.jspecify.annotations.NullMarked;
