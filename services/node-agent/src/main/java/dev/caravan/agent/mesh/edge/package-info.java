/** This package configures the mesh and offers it to the agent. */
@NullMarked
package dev.caravan.agent.mesh.edge;

import org.jspecify.annotations.NullMarked;
