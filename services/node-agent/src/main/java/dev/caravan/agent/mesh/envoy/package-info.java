/** This package writes Envoy's bootstrap file. */
@NullMarked
package dev.caravan.agent.mesh.envoy;

import org.jspecify.annotations.NullMarked;
