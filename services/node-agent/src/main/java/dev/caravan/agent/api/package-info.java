/** This package holds the answers of the agent's {@code /v1/client} API, in Nomad's shapes. */
@NullMarked
package dev.caravan.agent.api;

import org.jspecify.annotations.NullMarked;
