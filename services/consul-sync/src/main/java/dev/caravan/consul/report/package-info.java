/** This package decides what job-api is told of Consul. */
@NullMarked
package dev.caravan.consul.report;

import org.jspecify.annotations.NullMarked;
