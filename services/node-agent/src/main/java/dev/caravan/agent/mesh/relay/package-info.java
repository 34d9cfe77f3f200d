/** This package carries connections from Unix sockets in allocations' folders to Consul. It knows no protocol. */
@NullMarked
package dev.caravan.agent.mesh.relay;

import org.jspecify.annotations.NullMarked;
