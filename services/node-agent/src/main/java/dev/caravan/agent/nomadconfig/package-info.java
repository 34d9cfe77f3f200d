/** This package reads an existing Nomad agent's configuration as this agent's settings. */
@NullMarked
package dev.caravan.agent.nomadconfig;

import org.jspecify.annotations.NullMarked;
