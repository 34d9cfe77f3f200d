/** This package keeps the firewall rules that running tasks depend on, whatever else rewrites the firewall. */
@NullMarked
package dev.caravan.agent.firewall;

import org.jspecify.annotations.NullMarked;
