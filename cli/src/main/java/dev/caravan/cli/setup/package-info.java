/** This package prepares Consul to give each task a token of its own. */
@NullMarked
package dev.caravan.cli.setup;

import org.jspecify.annotations.NullMarked;
