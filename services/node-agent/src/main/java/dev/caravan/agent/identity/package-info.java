/** This package gives tasks their workload identities. */
@NullMarked
package dev.caravan.agent.identity;

import org.jspecify.annotations.NullMarked;
