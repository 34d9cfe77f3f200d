/** This package configures templates and offers them to the agent. */
@NullMarked
package dev.caravan.agent.templates.edge;

import org.jspecify.annotations.NullMarked;
