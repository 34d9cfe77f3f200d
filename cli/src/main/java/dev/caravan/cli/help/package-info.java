/** This package holds the examples in the commands' help. */
@NullMarked
package dev.caravan.cli.help;

import org.jspecify.annotations.NullMarked;
