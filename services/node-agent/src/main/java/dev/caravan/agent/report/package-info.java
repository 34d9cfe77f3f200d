/** This package sends the agent's status reports. */
@NullMarked
package dev.caravan.agent.report;

import org.jspecify.annotations.NullMarked;
