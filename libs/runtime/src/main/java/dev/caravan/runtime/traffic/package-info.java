/** This package says what each service needs of Kafka, and what is wrong with what it finds there. */
@NullMarked
package dev.caravan.runtime.traffic;

import org.jspecify.annotations.NullMarked;
