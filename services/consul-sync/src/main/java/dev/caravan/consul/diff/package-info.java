/** This package compares what is wanted with what a Consul agent holds, and finds the writes between the two. */
@NullMarked
package dev.caravan.consul.diff;

import org.jspecify.annotations.NullMarked;
