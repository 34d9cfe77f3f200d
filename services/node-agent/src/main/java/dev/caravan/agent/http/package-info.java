/** This package makes the agent's HTTP clients. */
@NullMarked
package dev.caravan.agent.http;

import org.jspecify.annotations.NullMarked;
