/** This package connects the scheduler's state machine to Kafka, job-api and HTTP. */
@NullMarked
package dev.caravan.scheduler.engine.edge;

import org.jspecify.annotations.NullMarked;
