/** This package runs an allocation's part in Consul's service mesh: its way to Consul, its tokens and its proxies. */
@NullMarked
package dev.caravan.agent.mesh;

import org.jspecify.annotations.NullMarked;
