/** This package assembles the agent, describes its node and registers that with job-api. */
@NullMarked
package dev.caravan.agent.node;

import org.jspecify.annotations.NullMarked;
