/** This package runs the health checks that Consul does not run itself. */
@NullMarked
package dev.caravan.agent.checks;

import org.jspecify.annotations.NullMarked;
